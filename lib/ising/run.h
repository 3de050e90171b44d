/* One run of population annealing: its steps, and all that it remembers beside its replicas. */
#ifndef LQ_ISING_RUN_H
#define LQ_ISING_RUN_H

#include "ising/row.h"

/* All zero is a run that holds no memory. */
typedef struct {
    uint64_t key;       /* of all its random numbers */
    lq_ising_row *rows; /* one for each temperature so far */
    uint32_t count, room;
    uint64_t *visits; /* the replicas seen at each energy level, over all temperatures */
} lq_ising_run;

/* Forgets what the run held, and makes room for `rows` rows. */
LQ_CHECKED lq_error lq_ising_run_reset(lq_ising_run *run, ising_shape shape, uint32_t rows);
void lq_ising_run_free(lq_ising_run *run);

/* Makes the first row, from random replicas at beta = 0. */
LQ_CHECKED lq_error lq_ising_start(lq_ising_run *run, lq_ising_population *population,
                                   uint64_t key);

/* Resamples the measured population to `beta` and sweeps it. A GPU is still at work on return. */
LQ_CHECKED lq_error lq_ising_begin_step(const lq_ising_run *run, lq_ising_population *population,
                                        double beta, uint32_t sweeps);

/* Measures it, and adds the row. */
LQ_CHECKED lq_error lq_ising_finish_step(lq_ising_run *run, lq_ising_population *population,
                                         double beta);

static inline const double *lq_ising_latest(const lq_ising_run *run)
{
    return run->rows[run->count - 1].value;
}

#endif
