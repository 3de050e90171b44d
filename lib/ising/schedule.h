/* The temperatures of an annealing. The first run to need one chooses it, and the others follow. */
#ifndef LQ_ISING_SCHEDULE_H
#define LQ_ISING_SCHEDULE_H

#include "ising/population.h"

enum { LQ_ISING_MAX_STEPS = 1000000 };

typedef struct {
    double step, end; /* in beta */
    bool adaptive;    /* steps keep the overlap of energy histograms at 0.86 instead */
    double *betas;    /* those chosen so far; the caller frees them */
    uint32_t count;
} lq_ising_schedule;

/* Makes `beta` the temperature at `index`, which is at most `count`, or fails if another is. */
LQ_CHECKED lq_error lq_ising_fix_beta(lq_ising_schedule *schedule, uint32_t index, double beta);

/* The temperature after that at `index`, where a population has these `energies`. */
double lq_ising_next_beta(const lq_ising_schedule *schedule, uint32_t index,
                          const lq_ising_histogram *energies);

#endif
