/* Every operation here, and its order, is part of the format: see formats/stream.md. */
#include "io/stream/predict.h"

#include "io/bytes.h"
#include "io/link.h"

#include <math.h>
#include <string.h>

/* Links are transposed a batch at a time, so that the arithmetic runs over SIMD lanes. */
enum { BATCH = 64 };

typedef struct {
    uint64_t bits[LQ_LINK_REALS][BATCH], choice[BATCH];
} batch;

/* The real that each word stands for. */
static const int REAL_OF[LQ_LINK_REALS] = {1, 2, 3, 4,  5,  9,  10, 11, 0,
                                           8, 6, 7, 12, 13, 14, 15, 16, 17};

LQ_ALWAYS_INLINE double value_of(uint64_t bits, size_t size)
{
    double wide;
    float narrow;
    uint32_t low = (uint32_t)bits;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    return size == sizeof wide ? wide : narrow;
}

/* A prediction from numbers that are no link may be NaN, whose bits differ among machines. */
LQ_ALWAYS_INLINE uint64_t bits_of(double prediction, size_t size)
{
    double wide = (fabs(prediction) <= 2 ? prediction : 0) + 0.0;
    float narrow = (float)wide;
    uint64_t bits;
    uint32_t low;
    memcpy(&bits, &wide, sizeof bits);
    memcpy(&low, &narrow, sizeof low);
    return size == sizeof wide ? bits : low;
}

LQ_ALWAYS_INLINE uint64_t low_bits(uint64_t word, size_t count)
{
    return word & UINT64_MAX >> (64 - count);
}

/* Small differences of either sign become small numbers: 0, -1, 1, -2 are 0, 1, 2, 3. */
LQ_ALWAYS_INLINE uint64_t residual(uint64_t bits, double prediction, size_t size)
{
    uint64_t difference = bits - bits_of(prediction, size);
    return difference << 1 ^ -(difference >> (8 * size - 1) & 1);
}

LQ_ALWAYS_INLINE uint64_t corrected(uint64_t word, double prediction, size_t size)
{
    return bits_of(prediction, size) + (word >> 1 ^ -(word & 1));
}

/* The sign goes below the exponent, which counts down from that of 1/2: of a double, the top byte
 * is then nearly always zero. */
LQ_ALWAYS_INLINE uint64_t free_word(uint64_t bits, size_t size, bool back)
{
    const size_t fraction = size == 8 ? 52 : 23, exponent = 8 * size - 1 - fraction;
    const uint64_t of_half = size == 8 ? 1022 : 126;
    uint64_t sign = bits >> (back ? fraction : 8 * size - 1) & 1;
    uint64_t scale = low_bits(of_half - (bits >> (fraction + back)), exponent);
    return low_bits(bits, fraction) | scale << (fraction + !back) |
           sign << (back ? 8 * size - 1 : fraction);
}

LQ_ALWAYS_INLINE double root(double square)
{
    return sqrt(square > 0 ? square : 0);
}

/* From the norm of the first row. */
LQ_ALWAYS_INLINE double size_of_x0(const double *x)
{
    return root(1 - (x[1] * x[1] + x[2] * x[2] + x[3] * x[3] + x[4] * x[4] + x[5] * x[5]));
}

/* Orthogonality gives x6 and x7 in terms of x8, and the norm then is a quadratic equation for it:
 * a x8^2 + 2 b x8 + c = 0. */
typedef struct {
    double n, re, im, a, b, spread;
} second_row;

LQ_ALWAYS_INLINE second_row solve_second_row(const double *x)
{
    double n = x[0] * x[0] + x[1] * x[1];
    double re = x[3] * x[9] + x[4] * x[10] + x[5] * x[11];
    double im = x[2] * x[9] + x[4] * x[11] - x[5] * x[10];
    double a = n + x[2] * x[2] + x[3] * x[3], b = x[2] * re - x[3] * im;
    double c = n * (x[9] * x[9] + x[10] * x[10] + x[11] * x[11] - 1) + re * re + im * im;
    return (second_row){n, re, im, a, b, root(b * b - a * c)};
}

/* Turns the bits of real `k` into their residual or back, and notes the real's value. */
LQ_ALWAYS_INLINE void settle(batch *links, size_t i, int k, double prediction, size_t size,
                             bool back, double *x)
{
    uint64_t old = links->bits[k][i];
    uint64_t new = back ? corrected(old, prediction, size) : residual(old, prediction, size);
    links->bits[k][i] = new;
    x[k] = value_of(back ? new : old, size);
}

LQ_ALWAYS_INLINE void transform_link(batch *links, size_t i, size_t size, int rows, bool back)
{
    double x[LQ_LINK_REALS], third[LQ_ROW_REALS];
    LQ_UNROLLED
    for (int word = 0; word < LQ_FREE_WORDS; word++) {
        int k = REAL_OF[word];
        uint64_t old = links->bits[k][i], new = free_word(old, size, back);
        links->bits[k][i] = new;
        x[k] = value_of(back ? new : old, size);
    }
    uint64_t negative = (back ? links->choice[i] : links->bits[0][i] >> (8 * size - 1)) & 1;
    double magnitude = size_of_x0(x);
    settle(links, i, 0, negative ? -magnitude : magnitude, size, back, x);

    second_row s = solve_second_row(x);
    uint64_t lower =
        back ? links->choice[i] & 2 : (s.a * value_of(links->bits[8][i], size) + s.b < 0 ? 2 : 0);
    settle(links, i, 8, ((lower ? -s.spread : s.spread) - s.b) / s.a, size, back, x);
    double re = s.re + x[2] * x[8], im = s.im - x[3] * x[8];
    settle(links, i, 6, (im * x[1] - re * x[0]) / s.n, size, back, x);
    settle(links, i, 7, -(re * x[1] + im * x[0]) / s.n, size, back, x);
    links->choice[i] = negative | lower;
    if (rows == 2)
        return;
    lq_third_row(x, third);
    LQ_UNROLLED
    for (int k = 0; k < LQ_ROW_REALS; k++)
        settle(links, i, 2 * LQ_ROW_REALS + k, third[k], size, back, x);
}

LQ_ALWAYS_INLINE void move_word(void *array, size_t place, uint64_t *word, size_t size, bool store)
{
    if (store && size == 8)
        ((uint64_t *)array)[place] = *word;
    else if (store)
        ((uint32_t *)array)[place] = (uint32_t)*word;
    else
        *word = size == 8 ? ((uint64_t *)array)[place] : ((uint32_t *)array)[place];
}

LQ_ALWAYS_INLINE void move_links(void *array, size_t first, size_t count, batch *links, size_t size,
                                 int rows, bool store)
{
    for (size_t i = 0; i < count; i++) {
        LQ_UNROLLED
        for (int k = 0; k < rows * LQ_ROW_REALS; k++)
            move_word(array, (first + i) * rows * LQ_ROW_REALS + k, &links->bits[k][i], size,
                      store);
    }
}

LQ_ALWAYS_INLINE void move_words(const lq_prediction p, size_t first, size_t count, batch *links,
                                 size_t size, bool store)
{
    for (int word = 0; word < p.rows * LQ_ROW_REALS; word++) {
        uint64_t *bits = links->bits[REAL_OF[word]];
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            move_word(p.words, word * p.count + first + i, &bits[i], size, store);
    }
    for (size_t i = 0; i < count; i += LQ_DIRECTIONS) {
        uint8_t *site = &p.choices[(first + i) / LQ_DIRECTIONS];
        uint64_t *choice = &links->choice[i];
        if (store)
            *site = (uint8_t)(choice[0] | choice[1] << 2 | choice[2] << 4 | choice[3] << 6);
        for (int mu = 0; mu < LQ_DIRECTIONS && !store; mu++)
            choice[mu] = *site >> 2 * mu;
    }
}

LQ_ALWAYS_INLINE void transform(const lq_prediction *p, void *array, size_t size, int rows,
                                bool back)
{
    batch links = {0};
    for (size_t first = 0; first < p->count; first += BATCH) {
        size_t count = lq_least(BATCH, p->count - first);
        if (back)
            move_words(*p, first, count, &links, size, false);
        else
            move_links(array, first, count, &links, size, rows, false);
#pragma GCC ivdep
        for (size_t i = 0; i < BATCH; i++)
            transform_link(&links, i, size, rows, back);
        if (back)
            move_links(array, first, count, &links, size, rows, true);
        else
            move_words(*p, first, count, &links, size, true);
    }
}

LQ_ALWAYS_INLINE void specialise(const lq_prediction *p, void *array, bool back)
{
    if (p->word_size == 8 && p->rows == 2)
        transform(p, array, 8, 2, back);
    else if (p->word_size == 8)
        transform(p, array, 8, 3, back);
    else if (p->rows == 2)
        transform(p, array, 4, 2, back);
    else
        transform(p, array, 4, 3, back);
}

void lq_predict(const void *links, const lq_prediction *prediction)
{
    specialise(prediction, (void *)links, false);
}

void lq_restore(const lq_prediction *prediction, void *links)
{
    specialise(prediction, links, true);
}
