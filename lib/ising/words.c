#include "ising/words.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint32_t) };

uint64_t lq_ising_replica_words(ising_shape shape, uint32_t size)
{
    return size + lq_ising_ceil_div(size, ISING_GROUP) * shape.sites;
}

/* The place of each site, and behind them room for one group. */
static lq_error list_places(ising_shape shape, uint32_t **places)
{
    LQ_TRY(lq_allocate(2 * (size_t)shape.sites * WORD, "the lattice", (void **)places));
    for (uint32_t site = 0; site < shape.sites; site++)
        (*places)[site] = lq_ising_place(shape, site);
    return NULL;
}

lq_error lq_ising_get_replicas(const lq_ising_population *population, uint32_t *words)
{
    const ising_state *state = &population->state;
    size_t sites = state->shape.sites;
    uint32_t *spins = words + state->size, *places;
    LQ_TRY(lq_device_copy(population->device, words, state->family, (size_t)state->size * WORD));
    LQ_TRY(lq_device_copy(population->device, spins, state->spins, state->groups * sites * WORD));
    LQ_TRY(list_places(state->shape, &places));
    for (uint32_t left = state->size, group = 0; group < state->groups; group++, spins += sites) {
        const uint32_t *kept = memcpy(places + sites, spins, sites * WORD);
        uint32_t in_use = left < ISING_GROUP ? (1u << left) - 1 : ~0u;
        for (size_t site = 0; site < sites; site++)
            spins[site] = kept[places[site]] & in_use;
        left -= ISING_GROUP;
    }
    free(places);
    return NULL;
}

lq_error lq_ising_set_replicas(lq_ising_population *population, uint32_t size,
                               const uint32_t *words)
{
    const ising_state *state = &population->state;
    size_t sites = state->shape.sites;
    for (uint32_t replica = 1; replica < size; replica++)
        if (words[replica] < words[replica - 1])
            return lq_fail(LQ_FAILURE, "the family of replica %u is out of order", replica);
    LQ_TRY(lq_ising_set_size(population, size));
    LQ_TRY(lq_device_copy(population->device, state->family, words, (size_t)size * WORD));
    uint32_t *places;
    LQ_TRY(list_places(state->shape, &places));
    lq_error error = NULL;
    for (uint32_t group = 0, *kept = places + sites; !error && group < state->groups; group++) {
        for (size_t site = 0; site < sites; site++)
            kept[places[site]] = words[size + group * sites + site];
        error =
            lq_device_copy(population->device, state->spins + group * sites, kept, sites * WORD);
    }
    free(places);
    return error;
}
