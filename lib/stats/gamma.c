#include "stats/gamma.h"

#include "core/memory.h"
#include "stats/correlate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void add_chain(const lq_timeline *timeline, lq_span chain, const double *delta, size_t lags,
                      double *sums, double *pairs)
{
    const size_t *time = timeline->time ? timeline->time + chain.first : NULL;
    size_t length = time ? time[chain.count - 1] - time[0] + 1 : chain.count;
    delta += chain.first;
    if (length == chain.count) {
        lq_add_lagged_products(delta, length, lags, sums);
        for (size_t t = 0; t < lags && t < length; t++)
            pairs[t] += (double)(length - t);
        return;
    }
    double *spread = lq_new(length * sizeof *spread);
    for (size_t i = 0; i < chain.count; i++)
        spread[time[i] - time[0]] = delta[i];
    lq_add_lagged_products(spread, length, lags, sums);
    for (size_t i = 0; i < chain.count; i++)
        spread[time[i] - time[0]] = 1;
    lq_add_lagged_products(spread, length, lags, pairs);
    free(spread);
}

/* The normalised autocorrelation at the first `lags` lags, and then two zeros. */
static double *autocorrelation(const lq_timeline *timeline, const double *delta, size_t lags,
                               double *variance)
{
    double *rho = lq_new((lags + 2) * sizeof *rho), *pairs = lq_new(lags * sizeof *pairs);
    for (size_t i = 0; i < timeline->chain_count; i++)
        add_chain(timeline, timeline->chains[i], delta, lags, rho, pairs);
    *variance = rho[0] / (double)timeline->rows;
    for (size_t t = 0; *variance > 0 && t < lags; t++)
        rho[t] /= fmax(1, round(pairs[t])) * *variance;
    free(pairs);
    return rho;
}

/* Anticorrelation never shrinks an error. */
static double at_least_half(double tau)
{
    return fmax(tau, 0.5 + DBL_EPSILON);
}

/* 0 if none of the lags will do. */
static size_t automatic_window(const double *rho, size_t lags, double n, lq_gamma_options options)
{
    double sum = 0.5;
    for (size_t window = 1; window < lags; window++) {
        sum += rho[window];
        double tau = at_least_half(sum), w = (double)window;
        double decay = options.s_factor / log((2 * tau + 1) / (2 * tau - 1));
        if (window >= options.least_window && exp(-w / decay) < decay / sqrt(w * n))
            return window;
    }
    return 0;
}

static double error_of_rho(const double *rho, size_t lags, double n, size_t t)
{
    double sum = 0;
    for (size_t k = 1; k + t < lags; k++) {
        double term = rho[k + t] + rho[k > t ? k - t : t - k] - 2 * rho[k] * rho[t];
        sum += term * term;
    }
    return sqrt(sum / n);
}

/* The first lag below `end` at which rho is within its error of zero, or 0. That error costs a
 * pass over rho. Its sum taken to infinity bounds it closely, and follows for all lags at once
 * from the autocorrelation of rho. */
static size_t tail_window(const double *rho, size_t lags, size_t end, double n, size_t least)
{
    double *mirrored = lq_new(2 * lags * sizeof *mirrored), *sums = lq_new(2 * end * sizeof *sums);
    for (size_t t = 0; t < lags; t++)
        mirrored[lags - 1 + t] = mirrored[lags - 1 - t] = rho[t];
    lq_add_lagged_products(mirrored, 2 * lags - 1, 2 * end, sums);
    size_t t = least > 1 ? least : 1;
    for (; t < end; t++) {
        double r = rho[t], rounding = 1e-10 * sums[0];
        double bound = sums[0] * (1 + 2 * r * r) + sums[2 * t] - 4 * r * sums[t] + rounding;
        if (r < sqrt(bound / n) && r < error_of_rho(rho, lags, n, t))
            break;
    }
    free(mirrored);
    free(sums);
    return t < end ? t : 0;
}

static void sum_to_window(const double *rho, size_t lags, double n, double tau_exp,
                          lq_gamma *result)
{
    double w = (double)result->window;
    double tau = at_least_half(0.5 + lq_sum_about(rho + 1, result->window, 0));
    result->tau_int = tau * (1 + (2 * w + 1) / n) / (1 + 1 / n);
    result->tau_int_error = 2 * tau * sqrt(fabs(w + 0.5 - tau) / n);
    if (tau_exp > 0) {
        double doubt = error_of_rho(rho, lags, n, result->window + 1);
        result->tau_int += tau_exp * fabs(rho[result->window + 1]);
        result->tau_int_error = hypot(result->tau_int_error, tau_exp * doubt);
    }
    result->error = sqrt(2 * result->tau_int * result->variance * (1 + 1 / n) / n);
}

/* Most windows are short, so the lags are computed only as far as they are needed. */
static size_t more_lags(size_t lags, size_t all)
{
    size_t next = lags == 0 ? 32 : lags < 256 ? 256 : 32 * lags;
    return next < all ? next : all;
}

lq_gamma lq_gamma_method(const lq_timeline *timeline, const double *delta, lq_gamma_options options)
{
    lq_gamma result = {.tau_int = 0.5};
    double n = (double)timeline->rows;
    bool tail = options.tau_exp > 0;
    if (timeline->lags < 2 || (options.s_factor == 0 && !tail)) {
        free(autocorrelation(timeline, delta, 1, &result.variance));
        result.error = sqrt(result.variance / (n - 1));
        return result;
    }
    size_t widest = !tail ? timeline->lags - 1 : timeline->lags < 6 ? 1 : timeline->lags / 2 - 2;
    for (size_t lags = 0; !result.window;) {
        lags = tail ? timeline->lags : more_lags(lags, timeline->lags);
        double *rho = autocorrelation(timeline, delta, lags, &result.variance);
        if (!(result.variance > 0)) {
            free(rho);
            break;
        }
        result.window = tail ? tail_window(rho, lags, widest + 1, n, options.least_window)
                             : automatic_window(rho, lags, n, options);
        result.window_is_cut = !result.window && lags == timeline->lags;
        if (result.window_is_cut)
            result.window = widest;
        if (result.window)
            sum_to_window(rho, lags, n, options.tau_exp, &result);
        free(rho);
    }
    return result;
}
