#include "stats/checks.h"

#include "core/memory.h"
#include "stats/sums.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#define FALSE_ALARM 1e-4

enum { LEAST_ROWS_PER_CHAIN = 5, LEAST_ROWS_TO_HALVE = 8, AMPLE_BINS = 4096 };

/* Of the mean of so many rows in a run, at most. */
static double variance_of_mean(lq_gamma gamma, size_t rows)
{
    return gamma.variance * fmin(1, 2 * gamma.tau_int / (double)rows);
}

/* Those of a chi-squared variable that is as uncertain as the squared error. Past the cap they
 * make no difference, and GSL's distributions would need too many terms. */
static double degrees_of_freedom(const lq_timeline *timeline, lq_gamma gamma)
{
    double rows = (double)(timeline->rows - timeline->chain_count);
    return fmin(fmax(rows / (double)(2 * gamma.window + 1), 2), 1e4);
}

bool lq_chains_disagree(const lq_timeline *timeline, const double *value, lq_gamma within)
{
    if (timeline->chain_count < 2 || timeline->rows < LEAST_ROWS_PER_CHAIN * timeline->chain_count)
        return false;
    double mean = lq_mean_of(value, timeline->rows), scatter = 0;
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        double offset = lq_mean_of(value + chain.first, chain.count) - mean;
        scatter += offset == 0 ? 0 : offset * offset / variance_of_mean(within, chain.count);
    }
    double others = (double)(timeline->chain_count - 1);
    return isinf(scatter) || gsl_cdf_fdist_Q(scatter / others, fmin(others, 1e4),
                                             degrees_of_freedom(timeline, within)) < FALSE_ALARM;
}

/* Shifts each chain so that its second half has the mean 0, and returns those halves. */
static lq_timeline settle_second_halves(const lq_timeline *whole, double *value)
{
    lq_timeline halves = {.time = whole->time, .stride = whole->stride, .lags = whole->lags / 2};
    halves.chains = lq_new(whole->chain_count * sizeof *halves.chains);
    for (size_t i = 0; i < whole->chain_count; i++) {
        lq_span chain = whole->chains[i];
        if (chain.count < LEAST_ROWS_TO_HALVE)
            continue;
        lq_span half = {chain.first + chain.count / 2, chain.count - chain.count / 2};
        halves.chains[halves.chain_count++] = half;
        halves.rows += half.count;
        double settled = lq_mean_of(value + half.first, half.count);
#pragma omp simd
        for (size_t row = chain.first; row < chain.first + chain.count; row++)
            value[row] -= settled;
    }
    return halves;
}

static double offset_of(const double *value, size_t count)
{
    return lq_sum_about(value, count, 0) / (double)count;
}

/* The Gamma method, but for many rows on the means of bins, which is faster and good enough here.
 */
static lq_gamma analyse_roughly(const lq_timeline *timeline, const double *delta)
{
    const lq_gamma_options options = {.s_factor = 2};
    size_t length = timeline->rows / timeline->chain_count / AMPLE_BINS;
    if (length < 2 || timeline->time)
        return lq_gamma_method(timeline, delta, options);
    lq_timeline bins = {.lags = timeline->lags / length};
    bins.chains = lq_new(timeline->chain_count * sizeof *bins.chains);
    double *means = lq_new(timeline->rows / length * sizeof *means);
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        if (chain.count >= length)
            bins.chains[bins.chain_count++] = (lq_span){bins.rows, chain.count / length};
        for (size_t done = 0; done + length <= chain.count; done += length)
            means[bins.rows++] = offset_of(delta + chain.first + done, length);
    }
    lq_gamma binned = lq_gamma_method(&bins, means, options);
    lq_gamma rough = lq_gamma_method(timeline, delta, (lq_gamma_options){0});
    rough.tau_int = fmax(0.5, binned.tau_int * (double)length * binned.variance / rough.variance);
    rough.window = binned.window * length;
    free(means);
    free(bins.chains);
    return rough;
}

/* Heavy tails bring bursts. Unlike them, a slow start was as far off before, and is well beyond
 * anything in the second half. */
static bool is_burst(const double *value, size_t rows, lq_span block)
{
    double offset = offset_of(value + block.first, block.count);
    if (block.first > 0 && offset_of(value, block.first) / offset < 0.5)
        return true;
    for (size_t first = rows / 2; first + block.count <= rows; first += block.count)
        if (1.25 * fabs(offset_of(value + first, block.count)) > fabs(offset))
            return true;
    return false;
}

/* The end of the last block, of 1, 1, 2, 4, ... rows, whose mean is unlike the second half's. */
static size_t last_odd_row(const double *value, size_t rows, lq_gamma late, double freedom,
                           double chance)
{
    size_t half = rows / 2, last = 0;
    double blocks = log2((double)rows);
    for (size_t first = 0, count = 1; first + count <= half; first += count, count = first) {
        double spread = sqrt(variance_of_mean(late, count) + variance_of_mean(late, rows - half));
        double pull = fabs(offset_of(value + first, count)) / spread;
        bool goes_on = last > 0 && last == first && pull > 2;
        if (goes_on || (pull > 5 && 2 * blocks * gsl_cdf_tdist_Q(pull, freedom) < chance &&
                        !is_burst(value, rows, (lq_span){first, count})))
            last = first + count;
    }
    return last;
}

size_t lq_unthermalised_rows(const lq_timeline *timeline, double *value)
{
    lq_timeline halves = settle_second_halves(timeline, value);
    lq_gamma late = {0};
    if (halves.chain_count > 0)
        late = analyse_roughly(&halves, value);
    size_t most = 0;
    for (size_t i = 0; late.variance > 0 && i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        if (chain.count < LEAST_ROWS_TO_HALVE)
            continue;
        size_t last =
            last_odd_row(value + chain.first, chain.count, late, degrees_of_freedom(&halves, late),
                         FALSE_ALARM / (double)halves.chain_count);
        /* The drift goes on for a while below the noise. */
        last = 2 * last < chain.count / 2 ? 2 * last : chain.count / 2;
        most = last > most ? last : most;
    }
    free(halves.chains);
    return most;
}
