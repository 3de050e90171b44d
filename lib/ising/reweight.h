/* Multi-histogram reweighting (Ferrenberg and Swendsen): one pass, from the run's own free
 * energies. */
#ifndef LQ_ISING_REWEIGHT_H
#define LQ_ISING_REWEIGHT_H

#include "ising/run.h"

/* The energies that a run has seen, ascending, with the logarithms of their numbers of states,
 * which add up to 2^sites. */
typedef struct {
    struct lq_ising_level {
        double energy, ln_states;
    } * levels;
    uint32_t count;
} lq_ising_density;

/* Fills in the reweighted columns of each row. The caller frees the density's levels. */
LQ_CHECKED lq_error lq_ising_reweight(lq_ising_run *run, const lq_ising_population *population,
                                      lq_ising_density *density);

#endif
