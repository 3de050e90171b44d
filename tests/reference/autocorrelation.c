#include "tests/reference/autocorrelation.h"

#include <math.h>
#include <stdlib.h>

static double mean_of_chain(const reference_row *rows, int count, int chain)
{
    double sum = 0, n = 0;
    for (int i = 0; i < count; i++)
        if (chain < 0 || rows[i].chain == chain) {
            sum += rows[i].value;
            n++;
        }
    return sum / n;
}

static double *autocovariance(const reference_row *rows, int count, int lags)
{
    double *gamma = calloc(2 * (size_t)lags, sizeof *gamma), *pairs = gamma + lags, mean = 0;
    for (int i = 0; i < count; i++) {
        if (i == 0 || rows[i].chain != rows[i - 1].chain)
            mean = mean_of_chain(rows, count, rows[i].chain);
        for (int j = i; j < count && rows[j].chain == rows[i].chain; j++) {
            int lag = rows[j].time - rows[i].time;
            if (lag >= lags)
                break;
            gamma[lag] += (rows[i].value - mean) * (rows[j].value - mean);
            pairs[lag]++;
        }
    }
    for (int t = 0; t < lags; t++)
        gamma[t] /= fmax(1, pairs[t]);
    return gamma;
}

static double error_of_rho(const double *gamma, int lags, int count, int t)
{
    double sum = 0;
    for (int k = 1; k <= lags - t - 1; k++)
        sum += pow(gamma[k + t] + gamma[abs(k - t)] - 2 * gamma[k] * gamma[t] / gamma[0], 2);
    return sqrt(sum / count) / gamma[0];
}

reference_analysis reference_gamma_method(const reference_row *rows, int count, int lags,
                                          double s_factor, double tau_exp)
{
    double *gamma = autocovariance(rows, count, lags), n = count, sum = 0.5, tau;
    int w = 1;
    for (;; w++) {
        sum += gamma[w] / gamma[0];
        tau = fmax(sum, 0.5 + 0x1p-52);
        double s = s_factor / log((2 * tau + 1) / (2 * tau - 1));
        if (tau_exp > 0
                ? gamma[w] / gamma[0] < error_of_rho(gamma, lags, count, w) || w >= lags / 2 - 2
                : exp(-w / s) < s / sqrt(w * n) || w == lags - 1)
            break;
    }
    reference_analysis result = {mean_of_chain(rows, count, -1), .window = w};
    result.tau_int = tau * (1 + (2 * w + 1) / n) / (1 + 1 / n);
    result.tau_int_error = 2 * tau * sqrt(fabs(w + 0.5 - tau) / n);
    if (tau_exp > 0) {
        result.tau_int += tau_exp * fabs(gamma[w + 1] / gamma[0]);
        result.tau_int_error =
            hypot(result.tau_int_error, tau_exp * error_of_rho(gamma, lags, count, w + 1));
    }
    result.error = sqrt(2 * result.tau_int * gamma[0] * (1 + 1 / n) / n);
    free(gamma);
    return result;
}

double reference_ar1_step(double last, double tau_int)
{
    double memory = (2 * tau_int - 1) / (2 * tau_int + 1), radius = sqrt(-2 * log(1 - drand48()));
    return memory * last + sqrt(1 - memory * memory) * radius * cos(2 * M_PI * drand48());
}
