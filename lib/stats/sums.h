/* Sums and means that lose no digits to an offset. */
#ifndef LQ_STATS_SUMS_H
#define LQ_STATS_SUMS_H

#include <stddef.h>

/* Of the distances from `centre`. */
double lq_sum_about(const double *value, size_t count, double centre);

/* The mean of equal values is that value. */
double lq_mean_of(const double *value, size_t count);

#endif
