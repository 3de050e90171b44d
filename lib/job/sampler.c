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

static lq_error carry_over(const lq_header *earlier, lq_header *header, lq_sampler *sampler)
{
    lq_header_copy_keys(header, earlier,
                        (const char *[]){"delta_h", "tuned_steps", "accepted", "acceptance",
                                         "rejections", "chances", NULL});
    if (lq_header_get(earlier, "delta_h"))
        LQ_TRY(lq_header_get_real(earlier, "delta_h", &sampler->latest.delta_h));
    if (lq_header_get(earlier, "tuned_steps"))
        LQ_TRY(lq_header_get_real(earlier, "tuned_steps", &sampler->steps));
    if (lq_header_get(earlier, "accepted"))
        LQ_TRY(lq_header_get_unsigned(earlier, "accepted", &sampler->accepted));
    if (!lq_header_get(earlier, "rejections"))
        return NULL;
    LQ_TRY(lq_header_get_unsigned(earlier, "rejections", &sampler->rejections));
    return lq_header_get_real(earlier, "chances", &sampler->chances);
}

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
        LQ_TRY(carry_over(earlier, header, sampler));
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

static uint64_t steps_of(const lq_sampler *sampler, uint64_t update)
{
    bool tuned = sampler->chain->steps == 0 && update > sampler->chain->thermalize;
    return (uint64_t)ceil(sampler->steps * (tuned ? AFTER_TUNING : 1));
}

static lq_error stuck(const lq_sampler *sampler, uint64_t update)
{
    return lq_fail(LQ_UNCONVERGED,
                   "the chain accepts nothing: %" PRIu64
                   " trajectories in a row were rejected, the last with delta H = %.3g; "
                   "it needs more --steps than %" PRIu64 ", or a longer --thermalize",
                   sampler->rejections, sampler->latest.delta_h, steps_of(sampler, update));
}

static lq_error count_outcome(lq_sampler *sampler, uint64_t update)
{
    bool accepted = sampler->latest.accepted;
    sampler->accepted += accepted;
    sampler->rejections = accepted ? 0 : sampler->rejections + 1;
    sampler->chances = accepted ? 0 : sampler->chances + exp(-sampler->latest.delta_h);
    bool hopeless = sampler->rejections >= FEW_REJECTIONS && sampler->chances < NEXT_TO_NO_CHANCE;
    return hopeless || sampler->rejections >= MANY_REJECTIONS ? stuck(sampler, update) : NULL;
}

/* Far from equilibrium nearly everything would be rejected, so the test begins half-way through the
 * thermalisation. The tuning ends with the thermalisation, since it would bias the chain. */
static lq_error run_trajectory(lq_sampler *sampler, lq_su3_field *links, uint64_t update,
                               lq_header *header)
{
    const lq_chain *chain = sampler->chain;
    uint64_t untested = chain->thermalize / 2;
    LQ_TRY(lq_hmc_update(&sampler->hmc, links, steps_of(sampler, update), update > untested,
                         chain->key, update, &sampler->latest));
    lq_header_set(header, "delta_h", "%s", lq_real_text(sampler->latest.delta_h).text);
    if (chain->steps == 0 && update <= chain->thermalize)
        sampler->steps =
            lq_tuned_steps(&sampler->hmc, sampler->steps, sampler->latest.delta_h, update);
    if (chain->steps == 0)
        lq_header_set(header, "tuned_steps", "%s", lq_real_text(sampler->steps).text);
    if (update <= untested)
        return NULL;
    LQ_TRY(count_outcome(sampler, update));
    lq_header_set(header, "accepted", "%" PRIu64, sampler->accepted);
    lq_header_set(header, "acceptance", "%.4f",
                  (double)sampler->accepted / (double)(update - untested));
    lq_header_set(header, "rejections", "%" PRIu64, sampler->rejections);
    lq_header_set(header, "chances", "%s", lq_real_text(sampler->chances).text);
    return NULL;
}

lq_error lq_sample(lq_sampler *sampler, lq_su3_field *links, uint64_t update, lq_header *header)
{
    const lq_chain *chain = sampler->chain;
    if (chain->algorithm == LQ_HMC)
        return run_trajectory(sampler, links, update, header);
    return lq_update_links(&sampler->heatbath, links, chain->overrelax, chain->key, update);
}

lq_error lq_check_moved(const lq_sampler *sampler, uint64_t update)
{
    if (sampler->accepted > 0 || sampler->rejections == 0)
        return NULL;
    bool bad_luck = sampler->rejections < FEW_REJECTIONS && sampler->chances >= NEXT_TO_NO_CHANCE;
    return bad_luck ? NULL : stuck(sampler, update);
}
