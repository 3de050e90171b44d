#include "stats/correlate.h"

#include "core/memory.h"

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIRECT_LAGS = 256 };

static void add_directly(const double *value, size_t length, size_t lags, double *sums)
{
    enum { GROUP = 32, PIECE = 2048 };
    size_t grouped_lags = (lags + GROUP - 1) / GROUP * GROUP;
    size_t bulk = length > grouped_lags ? length - grouped_lags : 0;
    for (size_t first = 0; first < bulk; first += PIECE) {
        size_t end = first + PIECE < bulk ? first + PIECE : bulk;
        for (size_t lag = 0; lag < lags; lag += GROUP) {
            double group[GROUP] = {0}; /* stays in vector registers */
            for (size_t i = first; i < end; i++)
#pragma GCC unroll GROUP
                for (size_t t = 0; t < GROUP; t++)
                    group[t] += value[i] * value[i + lag + t];
            for (size_t t = 0; t < GROUP && lag + t < lags; t++)
                sums[lag + t] += group[t];
        }
    }
    for (size_t i = bulk; i < length; i++) {
        size_t count = length - i < lags ? length - i : lags;
#pragma omp simd
        for (size_t t = 0; t < count; t++)
            sums[t] += value[i] * value[i + t];
    }
}

/* Adds conj(a) (a + b shifted by half the period). All are in GSL's half-complex order. */
static void add_spectrum(const double *a, const double *b, size_t period, double *spectrum)
{
    size_t last = period - 1;
    spectrum[0] += a[0] * (a[0] + b[0]);
    spectrum[last] += a[last] * (a[last] + b[last]);
    double sign = -1;
    for (size_t i = 1; i < last; i += 2, sign = -sign) {
        double re = a[i] + sign * b[i], im = a[i + 1] + sign * b[i + 1];
        spectrum[i] += a[i] * re + a[i + 1] * im;
        spectrum[i + 1] += a[i] * im - a[i + 1] * re;
    }
}

/* In blocks as long as the lags, each of which meets only itself and the next. */
static void add_by_transforms(const double *value, size_t length, size_t lags, double *sums)
{
    size_t block = 2;
    while (block < lags)
        block *= 2;
    size_t period = 2 * block;
    gsl_fft_real_workspace *work = lq_allocated(gsl_fft_real_workspace_alloc(period));
    gsl_fft_real_wavetable *forward = lq_allocated(gsl_fft_real_wavetable_alloc(period));
    double *spectrum = lq_new(3 * period * sizeof *spectrum);
    double *present = spectrum + period, *next = present + period;
    for (size_t place = (length + block - 1) / block; place-- > 0;) {
        size_t first = place * block, count = length - first < block ? length - first : block;
        memcpy(present, value + first, count * sizeof *value);
        memset(present + count, 0, (period - count) * sizeof *value);
        gsl_fft_real_transform(present, 1, period, forward, work);
        add_spectrum(present, next, period, spectrum);
        double *spare = next;
        next = present;
        present = spare;
    }
    gsl_fft_real_wavetable_free(forward);
    gsl_fft_halfcomplex_wavetable *back = lq_allocated(gsl_fft_halfcomplex_wavetable_alloc(period));
    gsl_fft_halfcomplex_inverse(spectrum, 1, period, back, work);
    for (size_t t = 0; t < lags; t++)
        sums[t] += spectrum[t];
    gsl_fft_halfcomplex_wavetable_free(back);
    gsl_fft_real_workspace_free(work);
    free(spectrum);
}

void lq_add_lagged_products(const double *value, size_t length, size_t lags, double *sums)
{
    lags = lags < length ? lags : length;
    (lags <= MOST_DIRECT_LAGS ? add_directly : add_by_transforms)(value, length, lags, sums);
}
