/* What a run knows at one temperature. All is per spin but the population, ln Z ratio and families.
 * PAising's ten columns come first. Saved populations hold these rows, so their order is fixed. */
#ifndef LQ_ISING_ROW_H
#define LQ_ISING_ROW_H

#include "ising/population.h"

typedef enum {
    ISING_BETA,
    ISING_E,
    ISING_C,
    ISING_M_ABS,
    ISING_M2,
    ISING_M4,
    ISING_FREE_ENERGY, /* times beta */
    ISING_S,
    ISING_POPULATION,
    ISING_LN_Z_RATIO,
    ISING_RHO_T,
    ISING_FAMILIES,
    ISING_E_MIN,
    ISING_Q2,
    ISING_Q4,
    ISING_FAMILY_ENTROPY,
    ISING_BINDER,
    ISING_REWEIGHTED_E,
    ISING_REWEIGHTED_C,
    ISING_REWEIGHTED_FREE_ENERGY,
    ISING_COLUMNS
} lq_ising_column;

extern const char *const lq_ising_column_names[ISING_COLUMNS];

typedef struct {
    double value[ISING_COLUMNS];
} lq_ising_row;

/* The row of a measured population that was resampled from `previous` with that ratio of partition
 * functions. `previous` is NULL at beta = 0. What cannot be known is NaN. */
lq_ising_row lq_ising_observe(const lq_ising_population *population, double beta,
                              const lq_ising_row *previous, double ln_z_ratio);

static inline double lq_ising_binder(const lq_ising_row *row)
{
    return 1 - row->value[ISING_M4] / (3 * row->value[ISING_M2] * row->value[ISING_M2]);
}

static inline double lq_ising_entropy(const lq_ising_row *row)
{
    return row->value[ISING_BETA] * row->value[ISING_E] - row->value[ISING_FREE_ENERGY];
}

#endif
