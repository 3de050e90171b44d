/* The measurements on one ensemble. Its samples are its configurations, numbered from 0 in the
 * order of chain and configuration number. */
#ifndef LQ_STATS_ENSEMBLE_H
#define LQ_STATS_ENSEMBLE_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A number on each of some samples. */
typedef struct {
    size_t count;
    double *value;
    uint32_t *sample; /* ascending; NULL stands for 0, 1, 2, ... */
} lq_series;

typedef struct {
    char *name;
    double x;      /* or NaN */
    bool numbered; /* a column such as c12, which may be a point of the curve c */
    lq_series series;
} lq_observable;

typedef struct {
    char *name; /* or NULL */
    size_t sample_count, chain_count, observable_count;
    int64_t *config, step;      /* NULL for a single chain whose numbers go up by `step` */
    size_t *chain_end;          /* the first sample past each chain */
    lq_observable *observables; /* those of one name are adjacent, in the order of x */
} lq_ensemble;

static inline size_t lq_sample_at(const lq_series *series, size_t row)
{
    return series->sample ? series->sample[row] : row;
}

/* How many rows of the series lie before `sample`. */
size_t lq_rows_before(const lq_series *series, size_t sample);

/* The extents that an ensemble's name, which may be NULL, gives as L=XxYxZxT. False if it gives
 * none. */
bool lq_extents_of(const char *ensemble, double extents[4]);

/* The time extent, from the ensemble or else from `given`, which may be NaN. 0 means none. */
LQ_CHECKED lq_error lq_period_of(const lq_ensemble *ensemble, double given, double *period);

void lq_clear_series(lq_series *series);
void lq_clear_ensemble(lq_ensemble *ensemble);

#endif
