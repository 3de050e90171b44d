#include "stats/covariance.h"

#include "core/memory.h"
#include "stats/timeline.h"

#include <gsl/gsl_cblas.h>
#include <stdlib.h>
#include <string.h>

/* The fluctuations over all samples, as a unit vector. */
static void spread_fluctuations(const lq_ensemble *ensemble, const lq_quantity *quantity,
                                bool about_own_chain, double *unit)
{
    lq_series delta = lq_fluctuations(quantity);
    lq_timeline timeline = lq_make_timeline(ensemble, &delta);
    if (about_own_chain)
        lq_centre_chains(&timeline, delta.value, delta.value);
    double length = cblas_dnrm2((int)delta.count, delta.value, 1);
    memset(unit, 0, ensemble->sample_count * sizeof *unit);
    for (size_t row = 0; row < delta.count; row++)
        unit[lq_sample_at(&delta, row)] = delta.value[row] / length;
    lq_clear_timeline(&timeline);
    lq_clear_series(&delta);
}

/* GSL's own is not vectorised. */
static double dot_product(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < count; k++)
        sum += a[k] * b[k];
    return sum;
}

lq_error lq_correlation_matrix(const lq_ensemble *ensemble, const lq_quantity *const *quantities,
                               const lq_estimate *estimates, size_t count, double *matrix)
{
    size_t samples = ensemble->sample_count;
    bool about_own_chain = true;
    for (size_t i = 0; i < count; i++)
        about_own_chain &= !estimates[i].chains_are_short;
    void *memory;
    LQ_TRY(lq_allocate(count * samples * sizeof(double), "the fluctuations", &memory));
    double *units = memory;
    for (size_t i = 0; i < count; i++) {
        spread_fluctuations(ensemble, quantities[i], about_own_chain, units + i * samples);
        for (size_t j = 0; j <= i; j++)
            matrix[i * count + j] = matrix[j * count + i] =
                dot_product(units + i * samples, units + j * samples, samples);
    }
    free(units);
    return NULL;
}
