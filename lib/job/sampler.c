#include "job/sampler.h"

#include "core/text.h"

#include <inttypes.h>
#include <math.h>

/* A chain is stuck after a few rejections that had next to no chance, or after many of any kind. */
enum { FEW_REJECTIONS = 5, MANY_REJECTIONS = 100 };
static const double NEXT_TO_NO_CHANCE = 1e-3;

/* The tuning ends astride two whole numbers of steps, of which the lower may accept far too little.
 */
static const double AFTER_TUNING = 1.1;

lq_error lq_sampler_create(const lq_chain *chain, const lq_su3_field *links,
                           const lq_header *earlier, lq_header *header, lq_sampler *sampler)
{
    *sampler = (lq_sampler){.chain = chain};
    LQ_TRY(lq_action_create(&chain->shapes, links->lattice, &sampler->action));
    if (chain->algorithm == LQ_HEATBATH)
        return lq_heatbath_for(&sampler->action, chain->extents, chain->beta, &sampler->heatbath);
    sampler->hmc =
        (lq_hmc){&sampler->action, chain->beta, chain->trajectory, .integrator = chain->integrator};
    sampler->steps =
        chain->steps ? (double)chain->steps : lq_guess_steps(&sampler->hmc, chain->extents);
    if (earlier)
        lq_header_copy_keys(
            header, earlier,
            (const char *[]){"delta_h", "tuned_steps", "accepted", "acceptance", NULL});
    if (earlier && lq_header_get(earlier, "accepted"))
        LQ_TRY(lq_header_get_unsigned(earlier, "accepted", &sampler->accepted));
    if (earlier && lq_header_get(earlier, "tuned_steps"))
        LQ_TRY(lq_header_get_real(earlier, "tuned_steps", &sampler->steps));
    if (!(sampler->steps >= 1 && sampler->steps <= LQ_MAX_TRAJECTORY_STEPS))
        return lq_fail(LQ_FAILURE, "a trajectory would take %g steps, and may take from 1 to %d",
                       sampler->steps, LQ_MAX_TRAJECTORY_STEPS);
    return lq_hmc_prepare(&sampler->hmc, links);
}

void lq_sampler_free(lq_sampler *sampler)
{
    lq_hmc_free(&sampler->hmc);
    lq_action_free(&sampler->action);
}

static lq_error stuck(const lq_sampler *sampler)
{
    return lq_fail(LQ_UNCONVERGED,
                   "the chain accepts nothing: %" PRIu64
                   " trajectories in a row were rejected, the last with delta H = %.3g; "
                   "it needs more --steps than %" PRIu64 ", or a longer --thermalize",
                   sampler->rejections, sampler->latest.delta_h, sampler->latest_steps);
}

static lq_error count_outcome(lq_sampler *sampler)
{
    bool accepted = sampler->latest.accepted;
    sampler->accepted += accepted;
    sampler->has_moved |= accepted;
    sampler->rejections = accepted ? 0 : sampler->rejections + 1;
    sampler->chances = accepted ? 0 : sampler->chances + exp(-sampler->latest.delta_h);
    bool hopeless = sampler->rejections >= FEW_REJECTIONS && sampler->chances < NEXT_TO_NO_CHANCE;
    return hopeless || sampler->rejections >= MANY_REJECTIONS ? stuck(sampler) : NULL;
}

/* Far from equilibrium nearly everything would be rejected, so the test begins half-way through the
 * thermalisation. The tuning ends with the thermalisation, since it would bias the chain. */
static lq_error run_trajectory(lq_sampler *sampler, lq_su3_field *links, uint64_t update,
                               lq_header *header)
{
    const lq_chain *chain = sampler->chain;
    uint64_t untested = chain->thermalize / 2;
    bool tuned = chain->steps == 0 && update > chain->thermalize;
    sampler->latest_steps = (uint64_t)ceil(sampler->steps * (tuned ? AFTER_TUNING : 1));
    LQ_TRY(lq_hmc_update(&sampler->hmc, links, sampler->latest_steps, update > untested, chain->key,
                         update, &sampler->latest));
    lq_header_set(header, "delta_h", "%s", lq_real_text(sampler->latest.delta_h).text);
    if (chain->steps == 0 && update <= chain->thermalize)
        sampler->steps =
            lq_tuned_steps(&sampler->hmc, sampler->steps, sampler->latest.delta_h, update);
    if (chain->steps == 0)
        lq_header_set(header, "tuned_steps", "%s", lq_real_text(sampler->steps).text);
    if (update <= untested)
        return NULL;
    LQ_TRY(count_outcome(sampler));
    lq_header_set(header, "accepted", "%" PRIu64, sampler->accepted);
    lq_header_set(header, "acceptance", "%.4f",
                  (double)sampler->accepted / (double)(update - untested));
    return NULL;
}

lq_error lq_sample(lq_sampler *sampler, lq_su3_field *links, uint64_t update, lq_header *header)
{
    const lq_chain *chain = sampler->chain;
    if (chain->algorithm == LQ_HMC)
        return run_trajectory(sampler, links, update, header);
    return lq_update_links(&sampler->heatbath, links, chain->overrelax, chain->key, update);
}

lq_error lq_check_moved(const lq_sampler *sampler)
{
    return !sampler->has_moved && sampler->rejections >= FEW_REJECTIONS ? stuck(sampler) : NULL;
}
