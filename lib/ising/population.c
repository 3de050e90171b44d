#include "ising/population.h"

#include "core/memory.h"
#include "core/text.h"
#include "device/arena.h"
#include "ising/acceptance.h"

#include <math.h>
#include <stdlib.h>

enum { WORD = sizeof(uint32_t) };

static size_t census_size(ising_shape shape)
{
    return sizeof(ising_families) + WORD * ((size_t)lq_ising_levels(shape) + shape.sites + 2);
}

static ising_census census_at(void *memory, ising_shape shape)
{
    ising_census census = {.families = memory};
    census.levels = (uint32_t *)(census.families + 1);
    census.magnetizations = census.levels + lq_ising_levels(shape);
    census.overlaps = census.magnetizations + shape.sites / 2 + 1;
    return census;
}

/* One copy brings both to the host. */
static uint32_t *size_behind(ising_census census, ising_shape shape)
{
    return (uint32_t *)((char *)census.families + census_size(shape));
}

/* Shares out the device's memory, which may be NULL, and returns its size. */
static uint64_t share_out(lq_ising_population *population)
{
    ising_state *state = &population->state;
    uint64_t each = (uint64_t)population->state.capacity * WORD;
    lq_arena from = {population->memory, 0};
    state->segments = lq_arena_take(&from, 2 * sizeof(ising_segment) * state->shape.segments);
    state->spins = lq_arena_take(&from, each / ISING_GROUP * state->shape.sites);
    state->next_spins = lq_arena_take(&from, each / ISING_GROUP * state->shape.sites);
    state->work = lq_arena_take(&from, state->work_size);
    state->mean_copies = lq_arena_take(&from, sizeof(uint64_t) * lq_ising_levels(state->shape));
    /* What a measurement adds to comes last, and is cleared in one piece. */
    uint32_t **arrays[] = {&state->family, &state->next_family, &state->parent, &state->copies,
                           &state->broken, &state->down,        &state->unlike};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = lq_arena_take(&from, each);
    state->census.families = lq_arena_take(&from, census_size(state->shape) + WORD);
    return from.used;
}

static lq_error allocate_on_device(lq_ising_population *population)
{
    ising_state *state = &population->state;
    char *purpose = lq_format("%u replicas of %u spins", population->target, state->shape.sites);
    uint64_t size = share_out(population);
    lq_error error = lq_device_check_memory(population->device, (double)size, purpose);
    /* Each strip has its own 32-bit number in the random counter. */
    if (!error &&
        (uint64_t)population->state.capacity / ISING_GROUP * state->shape.strips > UINT32_MAX)
        error = lq_fail(LQ_FAILURE, "%s are above the limit of about 2e12 spins", purpose);
    error =
        error ? error : lq_device_allocate(population->device, size, purpose, &population->memory);
    free(purpose);
    LQ_TRY(error);
    share_out(population);
    state->census = census_at(state->census.families, state->shape);
    state->live_size = size_behind(state->census, state->shape);
    return NULL;
}

lq_error lq_ising_set_model(lq_ising_population *population, const lq_ising_model *model)
{
    population->state.disordered = model->couplings != NULL;
    population->energies.base = lq_ising_base_energy(model);
    void *segments;
    size_t size = 2 * sizeof(ising_segment) * model->shape.segments;
    LQ_TRY(lq_allocate(size, "the lattice", &segments));
    lq_ising_lay_segments(model, segments);
    lq_error error =
        lq_device_copy(population->device, (void *)population->state.segments, segments, size);
    free(segments);
    return error;
}

lq_error lq_ising_population_create(ising_shape shape, uint32_t target, lq_device device,
                                    lq_ising_population *population)
{
    *population = (lq_ising_population){.target = target, .device = device};
    population->backend = &lq_ising_cpu;
#ifdef LQ_WITH_CUDA
    if (device == LQ_GPU)
        population->backend = &lq_ising_gpu;
#endif
    /* The size scatters by at most sqrt(target) / 2, and this is 16 times that. */
    uint64_t room = target + (uint64_t)(8 * sqrt(target)) + ISING_GROUP;
    population->state.capacity = ISING_GROUP * lq_ising_ceil_div(room, ISING_GROUP);
    population->state.shape = shape;
    population->state.work_size = population->backend->work_size(shape, population->state.capacity);
    LQ_TRY(allocate_on_device(population));

    void *census;
    LQ_TRY(lq_allocate(census_size(shape) + WORD, "the histograms", &census));
    population->census = census_at(census, shape);
    population->energies.counts = population->census.levels;
    return lq_allocate(sizeof(uint64_t) * lq_ising_levels(shape), "the weights",
                       (void **)&population->mean_copies);
}

void lq_ising_population_free(lq_ising_population *population)
{
    lq_device_free(population->device, population->memory);
    free(population->census.families);
    free(population->mean_copies);
    *population = (lq_ising_population){0};
}

static lq_error note_size(lq_ising_population *population, uint32_t size)
{
    if (size == 0)
        return lq_fail(LQ_FAILURE, "the population died out; it needs more replicas");
    if (size > population->state.capacity)
        return lq_fail(LQ_FAILURE, "the population has %u replicas, too far above its target of %u",
                       size, population->target);
    population->state.size = size;
    population->state.groups = lq_ising_ceil_div(size, ISING_GROUP);
    return NULL;
}

lq_error lq_ising_set_size(lq_ising_population *population, uint32_t size)
{
    LQ_TRY(note_size(population, size));
    return lq_device_copy(population->device, population->state.live_size, &size, sizeof size);
}

lq_error lq_ising_randomize(lq_ising_population *population, uint64_t key)
{
    uint32_t *family, size = population->target;
    LQ_TRY(lq_ising_set_size(population, size));
    LQ_TRY(population->backend->randomize(&population->state, key));
    LQ_TRY(lq_allocate((size_t)size * WORD, "the families", (void **)&family));
    for (uint32_t replica = 0; replica < size; replica++)
        family[replica] = replica;
    lq_error error =
        lq_device_copy(population->device, population->state.family, family, (size_t)size * WORD);
    free(family);
    return error;
}

double lq_ising_mean_weight(const lq_ising_histogram *histogram, double step)
{
    double sum = 0;
    for (uint32_t level = histogram->lowest; level <= histogram->highest; level++)
        if (histogram->counts[level])
            sum += histogram->counts[level] * exp(-4 * step * (level - histogram->lowest));
    return sum / histogram->total;
}

static lq_error send_mean_copies(lq_ising_population *population, double step)
{
    const lq_ising_histogram *energies = &population->energies;
    uint32_t span = energies->highest - energies->lowest + 1;
    double scale =
        0x1p32 * population->target / energies->total / lq_ising_mean_weight(energies, step);
    for (uint32_t i = 0; i < span; i++)
        population->mean_copies[i] = (uint64_t)rint(scale * exp(-4 * step * i));
    return lq_device_copy(population->device, population->state.mean_copies + energies->lowest,
                          population->mean_copies, span * sizeof(uint64_t));
}

lq_error lq_ising_resample(lq_ising_population *population, double step, uint64_t key)
{
    ising_state *state = &population->state, old = *state;
    LQ_TRY(send_mean_copies(population, step));
    state->spins = old.next_spins;
    state->next_spins = old.spins;
    state->family = old.next_family;
    state->next_family = old.family;
    return population->backend->resample(&old, key);
}

lq_error lq_ising_sweep(lq_ising_population *population, double beta, uint32_t sweeps, uint64_t key)
{
    ising_acceptance table = lq_ising_acceptance(population->state.shape.dimensions, beta);
    return population->backend->sweep(&population->state, &table, key, sweeps);
}

lq_error lq_ising_measure(lq_ising_population *population)
{
    const ising_state *state = &population->state;
    size_t size = census_size(state->shape);
    size_t before = (char *)state->census.families - (char *)state->broken;
    LQ_TRY(lq_device_zero(population->device, state->broken, before + size));
    LQ_TRY(population->backend->count_spins(state));
    LQ_TRY(population->backend->take_census(state));
    LQ_TRY(lq_device_copy(population->device, population->census.families, state->census.families,
                          size + WORD));
    LQ_TRY(note_size(population, *size_behind(population->census, state->shape)));

    lq_ising_histogram *energies = &population->energies;
    energies->total = state->size;
    for (energies->lowest = 0; !energies->counts[energies->lowest];)
        energies->lowest++;
    for (energies->highest = lq_ising_levels(state->shape) - 1;
         !energies->counts[energies->highest];)
        energies->highest--;
    return NULL;
}

lq_error lq_ising_get_broken(const lq_ising_population *population, uint32_t *broken)
{
    const ising_state *state = &population->state;
    return lq_device_copy(population->device, broken, state->broken, (size_t)state->size * WORD);
}
