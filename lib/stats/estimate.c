#include "stats/estimate.h"

#include "core/memory.h"
#include "stats/checks.h"
#include "stats/resample.h"
#include "stats/sums.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_AUTOMATIC_BINS = 8 };

/* Brings the values near 1, so that no square overflows or vanishes. Returns the divisor. */
static double normalise(lq_series *series)
{
    double largest = 0, sum = 0;
#pragma omp simd reduction(max : largest) reduction(+ : sum)
    for (size_t i = 0; i < series->count; i++) {
        largest = fabs(series->value[i]) > largest ? fabs(series->value[i]) : largest;
        sum += series->value[i];
    }
    if (!isfinite(sum))
        return NAN;
    if (largest == 0 || (largest > 1e-100 && largest < 1e100))
        return 1;
    for (size_t i = 0; i < series->count; i++)
        series->value[i] /= largest;
    return largest;
}

/* A mean that was measured more rarely than the others is correlated with itself only at every
 * few lags, and those between would close the window. */
static size_t window_of_rarer_means(const lq_ensemble *ensemble, const lq_quantity *quantity,
                                    const lq_timeline *timeline, const lq_error_options *options)
{
    lq_error_options plain = {.s_factor = options->s_factor};
    double least = 0;
    for (size_t i = 0; i < quantity->term_count; i++) {
        const lq_quantity *mean = quantity->terms[i].of;
        if (mean->series.count == timeline->rows)
            continue;
        lq_estimate own = lq_estimate_of(ensemble, mean, &plain);
        if (own.stride > timeline->stride)
            least = fmax(least, own.window * (double)own.stride / (double)timeline->stride);
    }
    return (size_t)fmin(least, (double)timeline->lags);
}

/* Each chain is one independent measurement, however long the autocorrelation. */
static void allow_for_scatter_of_chains(const lq_timeline *timeline, const double *delta,
                                        lq_gamma *gamma)
{
    double squares = 0, chains = (double)timeline->chain_count, n = (double)timeline->rows;
    size_t longest = 0;
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        squares += pow(lq_sum_about(delta + chain.first, chain.count, 0), 2);
        longest = chain.count > longest ? chain.count : longest;
    }
    double error = sqrt(squares * chains / (chains - 1)) / n;
    gamma->window_is_cut = false;
    if (error <= gamma->error || longest == 1)
        return;
    gamma->error = error;
    gamma->tau_int = fmax(0.5, error * error * (n - 1) / (2 * gamma->variance));
    gamma->tau_int_error = gamma->tau_int * sqrt(2 / (chains - 1));
    gamma->window = longest - 1;
}

static lq_gamma analyse(const lq_timeline *timeline, const double *delta, lq_gamma_options options,
                        lq_estimate *estimate)
{
    if (timeline->chain_count == 1)
        return lq_gamma_method(timeline, delta, options);
    double *centred = lq_new(timeline->rows * sizeof *centred);
    lq_centre_chains(timeline, delta, centred);
    lq_gamma within = lq_gamma_method(timeline, centred, options);
    free(centred);
    estimate->doubt[LQ_DOUBT_CHAINS_DISAGREE] =
        options.s_factor > 0 && lq_chains_disagree(timeline, delta, within);

    /* The mean of a short or frozen chain takes up the very fluctuations that are sought. */
    double typical_rows = (double)timeline->rows / (double)timeline->chain_count;
    estimate->chains_are_short =
        within.variance == 0 || typical_rows < LQ_LEAST_TAUS * within.tau_int;
    if (!estimate->chains_are_short)
        return within;
    lq_gamma pooled = lq_gamma_method(timeline, delta, options);
    if (options.s_factor > 0 || options.tau_exp > 0)
        allow_for_scatter_of_chains(timeline, delta, &pooled);
    return pooled;
}

static size_t automatic_bin(const lq_timeline *timeline, const lq_estimate *estimate)
{
    if (estimate->chains_are_short)
        return timeline->rows;
    size_t most = timeline->rows / LEAST_AUTOMATIC_BINS;
    return (size_t)fmax(1, fmin(2 * estimate->window, (double)most));
}

static void resample(const lq_quantity *quantity, const lq_timeline *timeline,
                     const lq_series *samples, const lq_error_options *options,
                     lq_estimate *estimate)
{
    size_t length = options->bin ? options->bin : automatic_bin(timeline, estimate);
    lq_bins bins = lq_make_bins(timeline, samples, length);
    if (bins.count < 2)
        estimate->error = NAN;
    else if (options->method == LQ_JACKKNIFE)
        estimate->error = lq_jackknife_error(quantity, &bins);
    else
        estimate->error = lq_bootstrap_error(quantity, &bins, options->resamples, options->seed);
    bool whole_chains = bins.count == timeline->chain_count;
    size_t typical = timeline->rows / bins.count;
    estimate->window = (double)(whole_chains ? typical : length);
    /* Bins of b rows miss a share of about (tau_int - 1/2) / b of the variance. */
    double correlation = estimate->tau_int - 0.5 - 2 * estimate->tau_int_error;
    estimate->doubt[LQ_DOUBT_SHORT_BINS] =
        options->bin && !whole_chains && correlation > 0.15 * (double)length;
    lq_clear_bins(&bins);
}

/* Below LQ_LEAST_TAUS, since the estimate of tau_int scatters: a chain of that length seldom gets
 * here, and one of 10 tau_int, whose error is well too small, nearly always. */
static bool is_too_short(lq_gamma gamma, size_t rows)
{
    return gamma.window_is_cut || (double)rows < 30 * gamma.tau_int + 10;
}

static void find_error(const lq_ensemble *ensemble, const lq_quantity *quantity, lq_series *delta,
                       const lq_error_options *options, lq_estimate *estimate)
{
    double unit = normalise(delta);
    if (isnan(unit))
        return;
    lq_timeline timeline = lq_make_timeline(ensemble, delta);
    lq_gamma_options rule = {options->s_factor, options->tau_exp,
                             window_of_rarer_means(ensemble, quantity, &timeline, options)};
    lq_gamma gamma = analyse(&timeline, delta->value, rule, estimate);
    estimate->error = gamma.error * unit;
    estimate->tau_int = gamma.tau_int;
    estimate->tau_int_error = gamma.tau_int_error;
    estimate->window = (double)gamma.window;
    estimate->stride = timeline.stride;
    if (gamma.variance > 0) {
        bool in_time = timeline.rows > timeline.chain_count && rule.s_factor + rule.tau_exp > 0;
        estimate->doubt[LQ_DOUBT_TOO_SHORT] = in_time && is_too_short(gamma, delta->count);
        double rows = (double)lq_unthermalised_rows(&timeline, delta->value);
        estimate->samples_to_drop =
            (size_t)(rows * (double)ensemble->sample_count / (double)timeline.rows);
        estimate->doubt[LQ_DOUBT_UNTHERMALISED] = rows > 0;
    }
    if (options->method != LQ_GAMMA_METHOD)
        resample(quantity, &timeline, delta, options, estimate);
    lq_clear_timeline(&timeline);
}

lq_estimate lq_estimate_of(const lq_ensemble *ensemble, const lq_quantity *quantity,
                           const lq_error_options *options)
{
    lq_series delta = lq_fluctuations(quantity);
    lq_estimate estimate = {NAN, NAN, NAN, NAN, NAN, .rows = delta.count};
    bool repeated = quantity->term_count > 0;
    for (size_t i = 0; i < quantity->term_count; i++)
        repeated &= quantity->terms[i].of->series.count > 1;
    estimate.doubt[LQ_DOUBT_NO_VALUE] = !isfinite(quantity->value);
    if (isfinite(quantity->value))
        estimate.value = quantity->value;
    if (isfinite(quantity->value) && repeated) {
        find_error(ensemble, quantity, &delta, options, &estimate);
        estimate.doubt[LQ_DOUBT_NO_ERROR] = !isfinite(estimate.error);
        estimate.error = isfinite(estimate.error) ? estimate.error : NAN;
    }
    lq_clear_series(&delta);
    return estimate;
}
