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

/* Adds conj(a) (a + b shifted by half the period), and then keeps a as the next b. */
static void add_spectrum(const double *a, double *b, size_t frequencies, double *spectrum)
{
    for (size_t i = 0; i < 2 * frequencies; i += 2) {
        double sign = i % 4 ? -1 : 1, re = a[i] + sign * b[i], im = a[i + 1] + sign * b[i + 1];
        spectrum[i] += a[i] * re + a[i + 1] * im;
        spectrum[i + 1] += a[i] * im - a[i + 1] * re;
        b[i] = a[i];
        b[i + 1] = a[i + 1];
    }
}

/* In blocks as long as the lags, each of which meets only itself and the next. */
static void add_by_transforms(const double *value, size_t length, size_t first, size_t lags,
                              double *sums)
{
    size_t block = 2;
    while (block < lags)
        block *= 2;
    size_t period = 2 * block, size = period + 8;
    double *padded = lq_allocated(fftw_alloc_real(4 * size)), *present = padded + size;
    double *next = present + size, *spectrum = next + size;
    fftw_iodim64 shape = {(ptrdiff_t)period, 1, 1};
    fftw_plan plan = fftw_plan_guru64_dft_r2c(1, &shape, 0, NULL, padded, (fftw_complex *)present,
                                              FFTW_ESTIMATE);
    memset(padded, 0, 4 * size * sizeof *padded);
    for (size_t place = (length + block - 1) / block; place-- > 0;) {
        size_t start = place * block, count = length - start < block ? length - start : block;
        memcpy(padded, value + start, count * sizeof *value);
        fftw_execute(plan);
        add_spectrum(present, next, block + 1, spectrum);
    }
    /* Real less imaginary part is the Hartley transform, which is its own inverse; so one plan
     * serves both ways. */
    for (size_t f = 0; f <= block; f++) {
        padded[(period - f) % period] = spectrum[2 * f] + spectrum[2 * f + 1];
        padded[f] = spectrum[2 * f] - spectrum[2 * f + 1];
    }
    fftw_execute(plan);
    for (size_t t = first; t < lags; t++)
        sums[t] += (present[2 * t] - present[2 * t + 1]) / (double)period;
    fftw_destroy_plan(plan);
    fftw_free(padded);
}

void lq_add_lagged_products(const double *value, size_t length, size_t first, size_t lags,
                            double *sums)
{
    lags = lags < length ? lags : length;
    if (first < lags)
        (lags - first <= MOST_DIRECT_LAGS ? add_directly : add_by_transforms)(value, length, first,
                                                                              lags, sums);
}
