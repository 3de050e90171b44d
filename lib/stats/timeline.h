/* Where the rows of a series lie in Monte Carlo time. */
#ifndef LQ_STATS_TIMELINE_H
#define LQ_STATS_TIMELINE_H

#include "stats/ensemble.h"

/* The rows first .. first + count - 1, which are those of one chain. */
typedef struct {
    size_t first, count;
} lq_span;

typedef struct {
    size_t rows, chain_count;
    lq_span *chains; /* none is empty */
    size_t *time;    /* of each row, in strides; NULL if no chain has a hole */
    int64_t stride;  /* the step in configuration number that is one lag */
    size_t lags;     /* half the longest chain's length */
} lq_timeline;

lq_timeline lq_make_timeline(const lq_ensemble *ensemble, const lq_series *series);
void lq_clear_timeline(lq_timeline *timeline);

/* `centred` is `value` less the mean of its own chain. */
void lq_centre_chains(const lq_timeline *timeline, const double *value, double *centred);

#endif
