/* Means with errors over runs and samples that share their temperatures. The runs of a sample are
 * weighted by their estimates of Z, and samples count equally. The error is a
 * jackknife over samples, or over runs if there is one sample. */
#ifndef LQ_ISING_COMBINE_H
#define LQ_ISING_COMBINE_H

#include "ising/run.h"

/* Beyond this many runs or samples, each block of the jackknife holds several. */
enum { LQ_ISING_BLOCKS = 256 };

typedef struct {
    struct lq_ising_estimate *blocks[LQ_ISING_BLOCKS]; /* each with one for every temperature */
    uint64_t count;
} lq_ising_pool;

/* All zero but `sites` is empty. */
typedef struct {
    double sites;
    uint32_t temperatures;
    lq_ising_pool runs, samples; /* the runs of the latest sample, and the finished samples */
    bool sample_finished;
} lq_ising_combination;

typedef struct {
    lq_ising_row mean, error;      /* the error is NaN where it cannot be known */
    double q_ratio, q_ratio_error; /* q4 / q2^2 */
    double free_energy_variance;   /* of beta F between the runs of a sample; NaN for single runs */
} lq_ising_combined;

LQ_CHECKED lq_error lq_ising_add_run(lq_ising_combination *combination, const lq_ising_run *run);
LQ_CHECKED lq_error lq_ising_finish_sample(lq_ising_combination *combination);

/* At one temperature. The latest sample must be finished. */
lq_ising_combined lq_ising_combine(const lq_ising_combination *combination, uint32_t temperature);

void lq_ising_combination_free(lq_ising_combination *combination);

#endif
