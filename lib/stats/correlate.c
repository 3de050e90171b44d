#include "stats/correlate.h"

#include "core/memory.h"

#include <fftw3.h>
#include <string.h>

#ifdef __AVX512F__
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

enum { VECTORS = 8, GROUP = VECTORS * LANES, SPAN = 4 * LANES, MOST_DIRECT_LAGS = 512 };
enum { LEAST_BLOCK = 512, MOST_PARTS = 8 };

typedef double lanes __attribute__((vector_size(8 * LANES), aligned(8), may_alias));

/* GROUP lags of `count` values, a multiple of SPAN. Values that lie LANES apart meet the same
 * vectors, so most loads serve four products. */
static void add_group(const double *value, size_t count, size_t lag, double *group)
{
    lanes sums[VECTORS] = {0};
    for (const double *span = value; span < value + count; span += SPAN)
        for (const double *v = span; v < span + LANES; v++)
#pragma GCC unroll 4
            for (int i = 0; i < SPAN; i += LANES)
#pragma GCC unroll VECTORS
                for (int j = 0; j < VECTORS; j++)
                    sums[j] += v[i] * *(const lanes *)(v + lag + i + j * LANES);
#pragma GCC unroll VECTORS
    for (int j = 0; j < VECTORS; j++)
        *(lanes *)(group + j * LANES) = sums[j];
}

static void add_directly(const double *value, size_t length, size_t first, size_t lags,
                         double *sums)
{
    enum { PIECE = 2048 };
    size_t bulk = length > lags + GROUP ? (length - lags - GROUP) / SPAN * SPAN : 0;
    for (size_t done = 0; done < bulk; done += PIECE)
        for (size_t lag = first; lag < lags; lag += GROUP) {
            double group[GROUP];
            add_group(value + done, bulk - done < PIECE ? bulk - done : PIECE, lag, group);
            for (size_t t = 0; t < GROUP && lag + t < lags; t++)
                sums[lag + t] += group[t];
        }
    for (size_t i = bulk; i < length; i++) {
        size_t end = length - i < lags ? length - i : lags;
#pragma omp simd
        for (size_t t = first; t < end; t++)
            sums[t] += value[i] * value[i + t];
    }
}

/* Transforms of a block of values that is followed by as many zeros. */
typedef struct {
    size_t block;
    double *input, *output;
    fftw_plan plan;
} transformer;

/* The transform of a block and its successor, which takes the place of the zeros. */
static void join_blocks(const double *block, const double *successor, size_t size, double *both)
{
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        both[i] = block[i] + (i & 2 ? -successor[i] : successor[i]);
}

/* Adds conj(a) b. */
static void add_spectrum(const double *a, const double *b, size_t size, double *spectrum)
{
#pragma omp simd
    for (size_t i = 0; i < size; i += 2) {
        spectrum[i] += a[i] * b[i] + a[i + 1] * b[i + 1];
        spectrum[i + 1] += a[i] * b[i + 1] - a[i + 1] * b[i];
    }
}

/* Real less imaginary part is the Hartley transform, which is its own inverse; so one plan serves
 * both ways. The spectrum holds a block of lags, from `start` on. */
static void add_inverse(transformer t, const double *spectrum, size_t start, size_t first,
                        size_t lags, double *sums)
{
    size_t period = 2 * t.block;
    for (size_t f = 0; f <= t.block; f++) {
        t.input[(period - f) & (period - 1)] = spectrum[2 * f] + spectrum[2 * f + 1];
        t.input[f] = spectrum[2 * f] - spectrum[2 * f + 1];
    }
    fftw_execute(t.plan);
    for (size_t i = first > start ? first - start : 0; i < t.block && start + i < lags; i++)
        sums[start + i] += (t.output[2 * i] - t.output[2 * i + 1]) / (double)period;
}

/* Values and lags are cut into blocks, since short transforms stay in the cache. In part p of the
 * lags, a block of values meets the two that lie p and p + 1 further on. */
static void add_by_transforms(const double *value, size_t length, size_t first, size_t lags,
                              double *sums)
{
    transformer t = {.block = LEAST_BLOCK};
    while (MOST_PARTS * t.block < lags)
        t.block *= 2;
    size_t parts = (lags + t.block - 1) / t.block, size = 2 * t.block + 8;
    size_t room = (3 + 2 * parts) * size;
    t.input = memset(lq_allocated(fftw_alloc_real(room)), 0, room * sizeof *t.input);
    t.output = t.input + size;
    double *successor = t.output + size, *pairs = successor + size, *spectra = pairs + parts * size;
    fftw_iodim64 shape = {(ptrdiff_t)(2 * t.block), 1, 1};
    t.plan = fftw_plan_guru64_dft_r2c(1, &shape, 0, NULL, t.input, (fftw_complex *)t.output,
                                      FFTW_ESTIMATE);
    size_t blocks = (length + t.block - 1) / t.block;
    for (size_t place = blocks; place-- > 0;) {
        size_t start = place * t.block, count = length - start < t.block ? length - start : t.block;
        memcpy(t.input, value + start, count * sizeof *value);
        fftw_execute(t.plan);
        join_blocks(t.output, successor, size, pairs + place % parts * size);
        memcpy(successor, t.output, size * sizeof *successor);
        for (size_t p = 0; p < parts && place + p < blocks; p++)
            add_spectrum(t.output, pairs + (place + p) % parts * size, size, spectra + p * size);
    }
    for (size_t p = 0; p < parts; p++)
        add_inverse(t, spectra + p * size, p * t.block, first, lags, sums);
    fftw_destroy_plan(t.plan);
    fftw_free(t.input);
}

void lq_add_lagged_products(const double *value, size_t length, size_t first, size_t lags,
                            double *sums)
{
    lags = lags < length ? lags : length;
    if (first < lags)
        (lags - first <= MOST_DIRECT_LAGS ? add_directly : add_by_transforms)(value, length, first,
                                                                              lags, sums);
}
