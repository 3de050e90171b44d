/* What population annealing does replica by replica: the start, resampling and the census. */
#ifndef LQ_KERNELS_ISING_REPLICA_H
#define LQ_KERNELS_ISING_REPLICA_H

#include "kernels/ising/live.h"
#include "kernels/philox.h"

#include <math.h>
#include <stddef.h>

LQ_INLINE philox_block numbered_block(uint64_t key, uint64_t number)
{
    philox_block counter = {{(uint32_t)number, (uint32_t)(number >> 32), 0, 0}};
    return philox(counter, key, PHILOX_ROUNDS);
}

LQ_INLINE void randomize_four_words(const ising_state *state, uint64_t key, uint64_t four)
{
    philox_block block = numbered_block(key, four);
    for (int i = 0; i < 4; i++)
        state->spins[4 * four + i] = block.w[i];
}

/* Rounds each mean up or down at random, and returns their sum. */
LQ_INLINE uint32_t draw_four_copy_counts(const ising_state *state, uint64_t key, uint32_t four)
{
    philox_block block = numbered_block(key, four);
    uint32_t sum = 0;
    LQ_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t replica = 4 * four + i;
        if (replica < state->size)
            sum += state->copies[replica] =
                (state->mean_copies[state->broken[replica] / 2] + block.w[i]) >> 32;
    }
    return sum;
}

/* Its copies take the places from `first` to before `end`. */
LQ_INLINE void place_copies(const ising_state *state, uint32_t replica, uint32_t first,
                            uint32_t end)
{
    uint32_t family = state->family[replica];
    if (replica == state->size - 1)
        *state->live_size = end;
    for (uint32_t copy = first; copy < end && end <= state->capacity; copy++) {
        state->parent[copy] = replica;
        state->next_family[copy] = family;
    }
}

/* A run is a stretch of a new word whose parents are consecutive bits of one old word. */
LQ_INLINE bool ends_run(const ising_state *state, uint32_t copy)
{
    if (copy + 1 >= state->size || (copy + 1) % ISING_GROUP == 0)
        return copy < state->size;
    uint32_t next = state->parent[copy + 1];
    return next != state->parent[copy] + 1 || next % ISING_GROUP == 0;
}

typedef struct {
    const uint32_t *source; /* the old group */
    uint32_t rotation, mask;
} bit_run;

/* The run from bit `first` to bit `last` of a new group. */
LQ_INLINE bit_run find_run(const ising_state *state, uint32_t group, uint32_t first, uint32_t last)
{
    uint32_t parent = state->parent[group * ISING_GROUP + first];
    bit_run run = {state->spins + (size_t)(parent / ISING_GROUP) * state->shape.sites,
                   (first - parent) % ISING_GROUP, (~0u << first) & (~0u >> (31 - last))};
    return run;
}

LQ_INLINE uint32_t move_run(bit_run run, uint32_t old)
{
    return (old << run.rotation | old >> (-run.rotation & 31)) & run.mask;
}

/* The size of the family that ends with `last`, in steps that grow with its logarithm. */
LQ_INLINE uint32_t family_size(const uint32_t *family, uint32_t last)
{
    uint32_t first = last, step = 1;
    for (; step <= first && family[first - step] == family[last]; step *= 2)
        first -= step;
    while (step /= 2)
        if (step <= first && family[first - step] == family[last])
            first -= step;
    return last - first + 1;
}

/* Adds the replica's family if it is the last member. */
LQ_INLINE void count_family(const ising_state *state, uint32_t replica, ising_families *sums)
{
    if (replica + 1 < state->size && state->family[replica + 1] == state->family[replica])
        return;
    uint64_t size = family_size(state->family, replica);
    sums->count++;
    sums->squares += size * size;
    if (size > 1)
        sums->entropy += (uint64_t)rint((double)size * log((double)size) * ISING_ENTROPY_SCALE);
}

/* Half the size of a sum of spins of which `negative` are -1. */
LQ_INLINE uint32_t spin_sum_bin(ising_shape shape, uint32_t negative)
{
    uint32_t half = shape.sites / 2;
    return negative > half ? negative - half : half - negative;
}

LQ_INLINE bool has_unrelated_partner(const ising_state *state, uint32_t replica)
{
    uint32_t partner = replica + (state->groups + 1) / 2 * ISING_GROUP;
    return partner < state->size && state->family[partner] != state->family[replica];
}

#endif
