#include "stats/gamma.h"

#include "core/memory.h"
#include "stats/correlate.h"
#include "stats/sums.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LAGS = 64 };

/* The normalised autocorrelation, as far as it has been needed. */
typedef struct {
    const lq_timeline *timeline;
    const double *delta;
    double variance, *rho; /* two zeros follow the last lag */
    size_t lags;
} autocorrelation;

static void add_chain(const autocorrelation *a, lq_span chain, size_t lags, double *pairs)
{
    const size_t *time = a->timeline->time ? a->timeline->time + chain.first : NULL;
    size_t length = time ? time[chain.count - 1] - time[0] + 1 : chain.count;
    const double *delta = a->delta + chain.first;
    if (length == chain.count) {
        lq_add_lagged_products(delta, length, a->lags, lags, a->rho);
        for (size_t t = a->lags; t < lags && t < length; t++)
            pairs[t] += (double)(length - t);
        return;
    }
    double *spread = lq_new(length * sizeof *spread);
    for (size_t i = 0; i < chain.count; i++)
        spread[time[i] - time[0]] = delta[i];
    lq_add_lagged_products(spread, length, a->lags, lags, a->rho);
    for (size_t i = 0; i < chain.count; i++)
        spread[time[i] - time[0]] = 1;
    lq_add_lagged_products(spread, length, a->lags, lags, pairs);
    free(spread);
}

static void extend(autocorrelation *a, size_t lags)
{
    double *pairs = lq_new(lags * sizeof *pairs);
    a->rho = lq_resize(a->rho, (lags + 2) * sizeof *a->rho);
    memset(a->rho + a->lags, 0, (lags + 2 - a->lags) * sizeof *a->rho);
    for (size_t i = 0; i < a->timeline->chain_count; i++)
        add_chain(a, a->timeline->chains[i], lags, pairs);
    if (a->lags == 0)
        a->variance = a->rho[0] / (double)a->timeline->rows;
    for (size_t t = a->lags; a->variance > 0 && t < lags; t++)
        a->rho[t] /= fmax(1, round(pairs[t])) * a->variance;
    a->lags = lags;
    free(pairs);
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

static double square(double a)
{
    return a * a;
}

static double error_of_rho(const double *rho, size_t lags, double n, size_t t)
{
    double sum = 0, twice = 2 * rho[t];
    size_t end = lags > t ? lags - t : 0, turn = t < end ? t : end;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 1; k < turn; k++)
        sum += square(rho[k + t] + rho[t - k] - twice * rho[k]);
#pragma omp simd reduction(+ : sum)
    for (size_t k = turn; k < end; k++)
        sum += square(rho[k + t] + rho[k - t] - twice * rho[k]);
    return sqrt(sum / n);
}

/* The first lag below `end` at which rho is within its error of zero, or 0. That error costs a
 * pass over rho. Its sum taken to infinity bounds it closely, and follows for all lags at once
 * from the autocorrelation of rho. So does, by the triangle inequality, how much it can have grown
 * since the last lag at which it was known. */
static size_t tail_window(const double *rho, size_t lags, size_t end, double n, size_t least)
{
    double *mirrored = lq_new(2 * lags * sizeof *mirrored), *sums = lq_new(2 * end * sizeof *sums);
    for (size_t t = 0; t < lags; t++)
        mirrored[lags - 1 + t] = mirrored[lags - 1 - t] = rho[t];
    lq_add_lagged_products(mirrored, 2 * lags - 1, 0, 2 * end, sums);
    size_t t = least > 1 ? least : 1, known = 0;
    for (double error = INFINITY, rounding = 1e-10 * sums[0]; t < end; t++) {
        double r = rho[t];
        double bound = sums[0] * (1 + 2 * r * r) + sums[2 * t] - 4 * r * sums[t] + rounding;
        double growth = 2 * sqrt(sums[0] - sums[t - known] + rounding) +
                        fabs(r - rho[known]) * sqrt(2 * sums[0]);
        if (r >= sqrt(bound / n) || r >= error + growth / sqrt(n))
            continue;
        error = error_of_rho(rho, lags, n, known = t);
        if (r < error)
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

/* A guess at how far the window will reach, from the decay so far. */
static size_t more_lags(const autocorrelation *a)
{
    double last = fmin(fabs(a->rho[a->lags - 1] / a->rho[a->lags / 2]), 1 - 1e-9),
           lags = (double)a->lags;
    double decay = a->rho[a->lags - 1] > 0.1 ? -0.5 * lags / log(last) : 0;
    return (size_t)fmin(fmin(fmax(4 * lags, 8 * decay), 2048 * lags), (double)a->timeline->lags);
}

/* Sets the window, computing lags only as far as it needs them. */
static void find_window(autocorrelation *a, lq_gamma_options options, lq_gamma *result)
{
    size_t all = a->timeline->lags, widest = all - 1;
    double n = (double)a->timeline->rows;
    if (options.tau_exp > 0) {
        widest = all < 6 ? 1 : all / 2 - 2;
        extend(a, all);
        result->window = tail_window(a->rho, all, widest + 1, n, options.least_window);
    } else {
        while (!(result->window = automatic_window(a->rho, a->lags, n, options)) && a->lags < all)
            extend(a, more_lags(a));
    }
    result->window_is_cut = result->window == 0;
    result->window = result->window_is_cut ? widest : result->window;
}

lq_gamma lq_gamma_method(const lq_timeline *timeline, const double *delta, lq_gamma_options options)
{
    double n = (double)timeline->rows;
    bool in_time = timeline->lags >= 2 && options.s_factor + options.tau_exp > 0;
    autocorrelation a = {.timeline = timeline, .delta = delta};
    extend(&a, !in_time ? 1 : timeline->lags < FIRST_LAGS ? timeline->lags : FIRST_LAGS);
    lq_gamma result = {sqrt(a.variance / (n - 1)), a.variance, .tau_int = 0.5};
    if (in_time && a.variance > 0) {
        find_window(&a, options, &result);
        sum_to_window(a.rho, a.lags, n, options.tau_exp, &result);
    }
    free(a.rho);
    return result;
}
