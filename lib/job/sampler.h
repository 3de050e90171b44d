/* Takes a chain from one update to the next, by either algorithm. */
#ifndef LQ_JOB_SAMPLER_H
#define LQ_JOB_SAMPLER_H

#include "gauge/hmc.h"
#include "gauge/update.h"
#include "job/chain.h"

/* All zero is no sampler, which may be freed. */
typedef struct {
    const lq_chain *chain;
    lq_action action;
    lq_heatbath heatbath;

    lq_hmc hmc;
    double steps;      /* not rounded, while they are being tuned */
    uint64_t accepted; /* of the chain's tested trajectories */
    lq_trajectory latest;
    uint64_t rejections; /* in a row */
    double chances;      /* the sum of their probabilities */
} lq_sampler;

/* `earlier` is the header of the chain's field that it goes on from, or NULL for a new chain. What
 * that says of the sampler's state is carried over into `header`. */
LQ_CHECKED lq_error lq_sampler_create(const lq_chain *chain, const lq_su3_field *links,
                                      const lq_header *earlier, lq_header *header,
                                      lq_sampler *sampler);
void lq_sampler_free(lq_sampler *sampler);

/* Makes update number `update`, and notes in the header what is needed to go on from there. A chain
 * that is stuck is an error. */
LQ_CHECKED lq_error lq_sample(lq_sampler *sampler, lq_su3_field *links, uint64_t update,
                              lq_header *header);

/* At the end of a run: an error if the chain has accepted nothing, and not by bad luck. */
LQ_CHECKED lq_error lq_check_moved(const lq_sampler *sampler, uint64_t update);

#endif
