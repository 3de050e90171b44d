/* The distribution of chi^2 in a fit whose weights are not the inverse covariance (Bruno and
 * Sommer, arXiv:2209.14188). */
#ifndef LQ_STATS_P_VALUE_H
#define LQ_STATS_P_VALUE_H

#include <stddef.h>

/* The chance that the sum of weight[i] * z[i]^2 passes chi2, for independent standard normal z.
 * The weights are not negative. NaN if all are 0. */
double lq_p_value(const double *weight, size_t count, double chi2);

#endif
