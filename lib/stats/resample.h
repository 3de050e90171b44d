/* Errors from the jackknife and the bootstrap, over bins that never span two chains. */
#ifndef LQ_STATS_RESAMPLE_H
#define LQ_STATS_RESAMPLE_H

#include "stats/quantity.h"
#include "stats/timeline.h"

/* Bin i holds the samples before end[i] that no earlier bin holds. */
typedef struct {
    size_t count;
    size_t *end, *rows;
} lq_bins;

/* Cuts each chain into nearly equal bins of at least `length` rows, or leaves it as one. */
lq_bins lq_make_bins(const lq_timeline *timeline, const lq_series *series, size_t length);
void lq_clear_bins(lq_bins *bins);

/* Both need two bins, and give NaN if the quantity has no value on some resample. */
double lq_jackknife_error(const lq_quantity *quantity, const lq_bins *bins);
double lq_bootstrap_error(const lq_quantity *quantity, const lq_bins *bins, size_t resamples,
                          uint64_t seed);

#endif
