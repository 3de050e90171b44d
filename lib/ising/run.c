#include "ising/run.h"

#include "core/memory.h"
#include "kernels/philox.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FOR_START, FOR_RESAMPLING, FOR_SWEEPS } purpose;

/* Each step has keys of its own, so a resumed run draws what an undisturbed one would. */
static uint64_t step_key(const lq_ising_run *run, purpose use)
{
    philox_block block = philox((philox_block){{run->count, use, 0, 0}}, run->key, PHILOX_ROUNDS);
    return (uint64_t)block.w[1] << 32 | block.w[0];
}

lq_error lq_ising_run_reset(lq_ising_run *run, ising_shape shape, uint32_t rows)
{
    size_t size = lq_ising_levels(shape) * sizeof *run->visits;
    if (!run->visits)
        LQ_TRY(lq_allocate(size, "the histogram of energies", (void **)&run->visits));
    memset(run->visits, 0, size);
    run->rows = lq_resize(run->rows, rows * sizeof *run->rows);
    run->room = rows;
    run->count = 0;
    return NULL;
}

void lq_ising_run_free(lq_ising_run *run)
{
    free(run->rows);
    free(run->visits);
    *run = (lq_ising_run){0};
}

static lq_error add_row(lq_ising_run *run, lq_ising_population *population, double beta,
                        double ln_z_ratio)
{
    const lq_ising_histogram *energies = &population->energies;
    LQ_TRY(lq_error_at(lq_ising_measure(population), "beta = %.15g", beta));
    for (uint32_t level = energies->lowest; level <= energies->highest; level++)
        run->visits[level] += energies->counts[level];
    if (run->count == run->room) {
        run->room *= 2;
        run->rows = lq_resize(run->rows, run->room * sizeof *run->rows);
    }
    lq_ising_row *row = &run->rows[run->count++];
    *row = lq_ising_observe(population, beta, row > run->rows ? row - 1 : NULL, ln_z_ratio);
    return NULL;
}

lq_error lq_ising_start(lq_ising_run *run, lq_ising_population *population, uint64_t key)
{
    LQ_TRY(lq_ising_run_reset(run, population->state.shape, 1));
    run->key = key;
    LQ_TRY(lq_ising_randomize(population, step_key(run, FOR_START)));
    return add_row(run, population, 0, 0);
}

lq_error lq_ising_begin_step(const lq_ising_run *run, lq_ising_population *population, double beta,
                             uint32_t sweeps)
{
    double step = beta - lq_ising_latest(run)[ISING_BETA];
    LQ_TRY(lq_ising_resample(population, step, step_key(run, FOR_RESAMPLING)));
    return lq_ising_sweep(population, beta, sweeps, step_key(run, FOR_SWEEPS));
}

lq_error lq_ising_finish_step(lq_ising_run *run, lq_ising_population *population, double beta)
{
    const lq_ising_histogram *before = &population->energies;
    double step = beta - lq_ising_latest(run)[ISING_BETA];
    double ln_z_ratio =
        log(lq_ising_mean_weight(before, step)) - step * lq_ising_energy(before, before->lowest);
    return add_row(run, population, beta, ln_z_ratio);
}
