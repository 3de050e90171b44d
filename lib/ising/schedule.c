#include "ising/schedule.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>

static const double OVERLAP = 0.86, OVERLAP_TOLERANCE = 0.002;

/* A temperature within this fraction of a step from another is the same one. */
static const double SAME = 1e-6;

lq_error lq_ising_fix_beta(lq_ising_schedule *schedule, uint32_t index, double beta)
{
    if (index > LQ_ISING_MAX_STEPS)
        return lq_fail(LQ_FAILURE, "there are more than %d temperatures", LQ_ISING_MAX_STEPS);
    if (index == schedule->count) {
        if ((index & (index + 1)) == 0)
            schedule->betas = lq_resize(schedule->betas, (2 * index + 1) * sizeof(double));
        schedule->betas[schedule->count++] = beta;
    }
    if (schedule->betas[index] != beta)
        return lq_fail(LQ_FAILURE, "step %u is at beta = %.15g, but that of earlier runs at %.15g",
                       index, beta, schedule->betas[index]);
    return NULL;
}

/* The fraction of the replicas that would survive this step. */
static double overlap(const lq_ising_histogram *energies, double step)
{
    double mean_weight = lq_ising_mean_weight(energies, step), sum = 0;
    for (uint32_t level = energies->lowest; level <= energies->highest; level++)
        if (energies->counts[level])
            sum += energies->counts[level] *
                   fmin(1, exp(-4 * step * (level - energies->lowest)) / mean_weight);
    return sum / energies->total;
}

static double adapt(const lq_ising_histogram *energies, double beta, double end)
{
    double low = 0, high = end - beta;
    if (overlap(energies, high) >= OVERLAP - OVERLAP_TOLERANCE)
        return end;
    for (;;) {
        double step = (low + high) / 2, excess = overlap(energies, step) - OVERLAP;
        if (fabs(excess) <= OVERLAP_TOLERANCE)
            return beta + step;
        *(excess > 0 ? &low : &high) = step;
    }
}

double lq_ising_next_beta(const lq_ising_schedule *schedule, uint32_t index,
                          const lq_ising_histogram *energies)
{
    if (index + 1 < schedule->count)
        return schedule->betas[index + 1];
    double beta = schedule->betas[index], step = schedule->step;
    if (schedule->adaptive)
        return adapt(energies, beta, schedule->end);
    double next = lq_rounded((floor(beta / step + SAME) + 1) * step, 15);
    return next < schedule->end - SAME * step ? next : schedule->end;
}
