#include "table/number.h"

#include "core/memory.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define UNICODE_MINUS "\xe2\x88\x92"
#define TEN(e) e##0L, e##1L, e##2L, e##3L, e##4L, e##5L, e##6L, e##7L, e##8L, e##9L

enum { POWERS = 80, EXACT_DIGITS = 19 };

static const long double powers_of_ten[2][POWERS] = {
    {TEN(1e0), TEN(1e1), TEN(1e2), TEN(1e3), TEN(1e4), TEN(1e5), TEN(1e6), TEN(1e7)},
    {TEN(1e-0), TEN(1e-1), TEN(1e-2), TEN(1e-3), TEN(1e-4), TEN(1e-5), TEN(1e-6), TEN(1e-7)}};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Appends the digits at `c` to `number`, eight at a time where it can. Returns their end. */
static inline const char *take_digits(const char *c, const char *end, uint64_t *number)
{
    const uint64_t each = 0x0101010101010101;
    uint64_t n = *number;
    for (uint64_t word; end - c >= 8; c += 8) {
        memcpy(&word, c, 8);
        word = le64toh(word) ^ ('0' * each);
        if ((word | (word + 0x76 * each)) & (0x80 * each))
            break;
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        n = n * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    }
    for (; c < end && is_digit(*c); c++)
        n = n * 10 + (uint64_t)(*c - '0');
    *number = n;
    return c;
}

/* strtod takes most of the time of reading a table, so it gets only the hard cases. The product
 * below is good to two roundings of a long double; if both ends of a wider interval round to one
 * double, that is the nearest. */
static inline bool scale_quickly(uint64_t digits, long exponent, double *value)
{
    if (labs(exponent) >= POWERS)
        return false;
    long double product = (long double)digits * powers_of_ten[exponent < 0][labs(exponent)];
    long double doubt = product * (2 * LDBL_EPSILON);
    *value = (double)(product - doubt);
    return *value == (double)(product + doubt);
}

static double scale_exactly(const char *mantissa, const char *end, long exponent)
{
    char *text = lq_new((size_t)(end - mantissa) + 24), *out = text;
    for (; mantissa < end; mantissa++)
        if (is_digit(*mantissa))
            *out++ = *mantissa;
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    for (long place = 1000000000; place; place /= 10)
        *out++ = (char)('0' + labs(exponent) / place % 10);
    double value = strtod(text, NULL);
    free(text);
    return value;
}

static inline const char *take_sign(const char *c, const char *end, bool *negative)
{
    *negative = c < end && *c == '-';
    if (end - c >= 3 && *c == UNICODE_MINUS[0] && memcmp(c, UNICODE_MINUS, 3) == 0) {
        *negative = true;
        return c + 3;
    }
    return c + (*negative | (c < end && *c == '+'));
}

/* e-3, Fortran's D-3, or the -103 that Fortran writes when the letter does not fit. */
static bool read_exponent(const char *c, const char *end, bool has_mark, long *exponent)
{
    if ((*c | 0x20) == 'e' || (*c | 0x20) == 'd')
        c++;
    else if (!has_mark || end - c != 4 || (*c != '-' && *c != '+'))
        return false;
    bool negative;
    const char *digits = take_sign(c, end, &negative);
    long size = 0;
    for (c = digits; c < end && is_digit(*c); c++)
        size = size < 100000000 ? 10 * size + (*c - '0') : size;
    *exponent += negative ? -size : size;
    return c == end && c > digits;
}

static bool is_one_of(const char *text, const char *end, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == (size_t)(end - text) && !strncasecmp(text, *words, strlen(*words)))
            return true;
    return false;
}

static lq_cell_value read_word(lq_cell cell, const char *after_sign)
{
    static const char *const missing[] = {"", "NA", "N/A", "#N/A", "NULL", NULL};
    static const char *const not_finite[] = {"nan", "inf", "infinity", "nan(ind)", NULL};
    const char *end = cell.text + cell.length;
    lq_cell_value word = {NAN, LQ_CELL_WORD, 0};
    if (is_one_of(cell.text, end, missing))
        word.kind = LQ_CELL_MISSING;
    else if (is_one_of(after_sign, end, not_finite))
        word.kind = LQ_CELL_NOT_FINITE;
    return word;
}

lq_cell_value lq_read_cell(lq_cell cell)
{
    bool negative;
    const char *end = cell.text + cell.length, *mantissa = take_sign(cell.text, end, &negative);
    uint64_t digits = 0;
    const char *c = take_digits(mantissa, end, &digits);
    long exponent = 0;
    char mark = 0;
    if (c < end && (*c == '.' || *c == ',')) {
        mark = *c;
        const char *fraction = c + 1;
        c = take_digits(fraction, end, &digits);
        exponent = fraction - c;
    }
    long count = c - mantissa - (mark != 0);
    if (count == 0 || (c < end && !read_exponent(c, end, mark, &exponent)))
        return read_word(cell, mantissa);
    for (const char *lead = mantissa; count > EXACT_DIGITS && *lead <= '0' && lead < c; lead++)
        count -= *lead == '0';
    double value;
    if (count > EXACT_DIGITS || !scale_quickly(digits, exponent, &value))
        value = scale_exactly(mantissa, c, exponent);
    return (lq_cell_value){copysign(value, 0.5 - negative),
                           isfinite(value) ? LQ_CELL_NUMBER : LQ_CELL_NOT_FINITE, mark};
}

bool lq_may_group_thousands(lq_cell cell)
{
    bool negative;
    uint64_t ignored = 0;
    const char *end = cell.text + cell.length, *first = take_sign(cell.text, end, &negative);
    const char *comma = take_digits(first, end, &ignored);
    return end - comma == 4 && *comma == ',' && comma > first && comma - first <= 3 &&
           *first != '0' && take_digits(comma + 1, end, &ignored) == end;
}

bool lq_is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#NUM!",
                                         "#REF!", "#NAME?",  NULL};
    for (const char *const *error = errors; *error; error++)
        if (strncmp(text, *error, strlen(*error)) == 0)
            return true;
    return false;
}
