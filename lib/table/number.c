#include "table/number.h"

#include "core/memory.h"

#include <ctype.h>
#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define UNICODE_MINUS "\xe2\x88\x92"

enum { MOST_POWER = 100, EXACT_DIGITS = 19, MOST_QUICK_LENGTH = 24 };

_Static_assert(LDBL_MANT_DIG >= 64, "the powers of ten need 64 bits");

/* Each is mantissa * 2^(exponent - 64), to a unit of the mantissa, whose top bit is set. */
static struct {
    uint64_t mantissa;
    int exponent;
} powers_of_ten[2 * MOST_POWER + 1];

/* Those past 10^19 overflow, but only ever multiply 0. */
static uint64_t whole_powers[MOST_QUICK_LENGTH] = {1};

/* The 32 bytes from place n on keep the last n of 32 characters. */
static uint8_t last_bytes[64];

__attribute__((constructor)) static void fill_tables(void)
{
    for (int i = 0; i <= 2 * MOST_POWER; i++) {
        long double power = powl(10, i - MOST_POWER);
        powers_of_ten[i].mantissa = (uint64_t)ldexpl(frexpl(power, &powers_of_ten[i].exponent), 64);
    }
    for (int i = 1; i < MOST_QUICK_LENGTH; i++)
        whole_powers[i] = 10 * whole_powers[i - 1];
    memset(last_bytes + 32, 0xFF, 32);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Appends the digits at `c` to `number`. Returns their end. */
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

/* strtod would take most of the time of reading a table, so it gets only the hard cases. The
 * product below is good to three units, so unless it is that near to halfway between two doubles,
 * it rounds to the nearest (Lemire, arXiv:2101.11408). */
static inline bool scale_quickly(uint64_t digits, long exponent, bool negative, double *value)
{
    if (labs(exponent) > MOST_POWER)
        return false;
    int zeros = __builtin_clzll(digits | 1);
    uint64_t product = (uint64_t)((unsigned __int128)(digits << zeros) *
                                      powers_of_ten[MOST_POWER + exponent].mantissa >>
                                  64);
    int spare = 10 + (int)(product >> 63);
    uint64_t raised = (product >> 1) + ((uint64_t)1 << (spare - 2));
    uint64_t biased =
        (uint64_t)(1074 + powers_of_ten[MOST_POWER + exponent].exponent + spare - zeros);
    uint64_t bits = (digits ? (biased << 52) + (raised >> (spare - 1)) : 0) | (uint64_t)negative
                                                                                  << 63;
    memcpy(value, &bits, sizeof bits);
    return ((raised + 2) & (((uint64_t)1 << (spare - 1)) - 1)) >= 4;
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
    if (count > EXACT_DIGITS || !scale_quickly(digits, exponent, negative, &value))
        value = (negative ? -1 : 1) * scale_exactly(mantissa, c, exponent);
    return (lq_cell_value){value, isfinite(value) ? LQ_CELL_NUMBER : LQ_CELL_NOT_FINITE, mark};
}

#define VECTOR_OF(type) type __attribute__((vector_size(32), aligned(1), may_alias))

/* The `count` characters before `end`, if they are digits and no more than 19 after leading zeros.
 * Neighbours are joined in pairs, fours and eights, across one vector. */
static inline bool read_fraction(const char *end, long count, uint64_t *fraction)
{
    typedef VECTOR_OF(uint8_t) bytes;
    typedef VECTOR_OF(uint16_t) pairs;
    typedef VECTOR_OF(uint32_t) fours;
    typedef VECTOR_OF(uint64_t) eights;
    bytes digits = (*(const bytes *)(end - 32) - '0') & *(const bytes *)(last_bytes + count);
    fours four = (fours)((pairs)digits * 2561 >> 8) * 6553601 >> 16;
    eights eight = (eights)(four * (fours){1, 1, 10000, 1, 10000, 1, 10000, 1});
    eight = ((eight & UINT32_MAX) + (eight >> 32)) | (eights)((eights)(digits > 9) != 0);
    *fraction = (eight[1] * 100000000 + eight[2]) * 100000000 + eight[3];
    return (eight[1] < 1000) & ((int64_t)(eight[2] | eight[3]) >= 0);
}

static inline bool read_decimal(const lq_cell *cell, double *value)
{
    bool negative = *cell->text == '-';
    const char *first = cell->text + negative, *c = first, *end = cell->text + cell->length;
    uint64_t whole = 0, fraction;
    for (; is_digit(*c); c++)
        whole = 10 * whole + (uint64_t)(*c - '0');
    long decimals = end - c - 1;
    if (*c != '.' || decimals < 1 || end - first > MOST_QUICK_LENGTH)
        return false;
    bool overflows = (end - first > EXACT_DIGITS + 1) & ((whole != 0) | (c - first > 1));
    return (read_fraction(end, decimals, &fraction) & !overflows) &&
           scale_quickly(whole * whole_powers[decimals] + fraction, -decimals, negative, value);
}

size_t lq_read_decimals(const lq_cell *cells, const size_t *chosen, size_t count, double *values)
{
    size_t done = 0;
    while (__BYTE_ORDER == __LITTLE_ENDIAN && done < count &&
           read_decimal(&cells[chosen[done]], &values[done]))
        done++;
    return done;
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

bool lq_is_misspelt_number(lq_cell cell)
{
    bool negative, has_letter = false;
    uint64_t ignored = 0;
    const char *end = cell.text + cell.length, *first = take_sign(cell.text, end, &negative);
    const char *mark = take_digits(first, end, &ignored);
    /* U+FF0B to U+FF19 are the signs, marks and digits of full width. */
    bool wide = end - first >= 3 && memcmp(first, "\xef\xbc\x8b", 3) >= 0 &&
                memcmp(first, "\xef\xbc\x99", 3) <= 0;
    for (const char *c = mark; c < end; c++)
        has_letter |= isalpha((unsigned char)*c) != 0;
    bool decimal = end - mark >= 2 && (*mark == '.' || *mark == ',') && is_digit(mark[1]);
    return lq_read_cell(cell).kind == LQ_CELL_WORD &&
           (wide || decimal || (mark > first && !has_letter));
}

bool lq_is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#NUM!",
                                         "#REF!", "#NAME?",  "#NULL!",  NULL};
    for (const char *const *error = errors; *error; error++)
        if (strncmp(text, *error, strlen(*error)) == 0)
            return true;
    return false;
}
