/* Drives kernels/ising/replica.h on the CPU. */
#include "ising/backend.h"
#include "kernels/ising/replica.h"

#include <string.h>

/* Fewer replicas than this are not worth waking threads for. */
enum { MANY = 4096 };

static lq_error randomize(const ising_state *state, uint64_t key)
{
    uint64_t fours = (uint64_t)state->groups * state->shape.sites / 4;
#pragma omp parallel for if (fours > MANY)
    for (uint64_t four = 0; four < fours; four++)
        randomize_four_words(state, key, four);
    return NULL;
}

static void copy_group(const ising_state *state, uint32_t group)
{
    size_t sites = state->shape.sites;
    uint32_t *words = state->next_spins + group * sites, ends = 0;
    memset(words, 0, sites * sizeof *words);
    for (uint32_t bit = 0; bit < ISING_GROUP; bit++)
        ends |= (uint32_t)ends_run(state, group * ISING_GROUP + bit) << bit;
    for (uint32_t first = 0; ends; ends &= ends - 1) {
        uint32_t last = __builtin_ctz(ends);
        bit_run run = find_run(state, group, first, last);
#pragma omp simd
        for (size_t site = 0; site < sites; site++)
            words[site] |= move_run(run, run.source[site]);
        first = last + 1;
    }
}

static lq_error resample(const ising_state *state, uint64_t key)
{
#pragma omp parallel for if (state->size > MANY)
    for (uint32_t four = 0; four < (state->size + 3) / 4; four++)
        draw_four_copy_counts(state, key, four);
    uint32_t *ends = state->copies;
    for (uint32_t replica = 0, end = 0; replica < state->size; replica++)
        ends[replica] = end += state->copies[replica];
#pragma omp parallel for if (state->size > MANY)
    for (uint32_t replica = 0; replica < state->size; replica++)
        place_copies(state, replica, replica ? ends[replica - 1] : 0, ends[replica]);
    const ising_state live = ising_live(state);
#pragma omp parallel for if (live.size > MANY || live.shape.sites > MANY)
    for (uint32_t group = 0; group < live.groups; group++)
        copy_group(&live, group);
    return NULL;
}

static lq_error take_census(const ising_state *seen)
{
    const ising_state live = ising_live(seen), *state = &live;
    ising_census census = state->census;
    ising_families families = {0};
    for (uint32_t replica = 0; replica < state->size; replica++) {
        census.levels[state->broken[replica] / 2]++;
        census.magnetizations[spin_sum_bin(state->shape, state->down[replica])]++;
        if (has_unrelated_partner(state, replica))
            census.overlaps[spin_sum_bin(state->shape, state->unlike[replica])]++;
        count_family(state, replica, &families);
    }
    *census.families = families;
    return NULL;
}

const lq_ising_backend lq_ising_cpu = {
    lq_ising_cpu_work_size,   randomize,   resample, lq_ising_cpu_sweep,
    lq_ising_cpu_count_spins, take_census,
};
