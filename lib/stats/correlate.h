/* Sums of lagged products, in a time of length * log(lags). */
#ifndef LQ_STATS_CORRELATE_H
#define LQ_STATS_CORRELATE_H

#include <stddef.h>

/* Adds the sum over i of value[i] * value[i + t] to sums[t], for each t from `first` to below
 * `lags`. Not for several threads at once. */
void lq_add_lagged_products(const double *value, size_t length, size_t first, size_t lags,
                            double *sums);

#endif
