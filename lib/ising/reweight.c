#include "ising/reweight.h"

#include "core/memory.h"

#include <math.h>

/* A term whose logarithm lies this far below that of the largest does not change a sum. */
static const double NEGLIGIBLE = -60;

static double ln_chance(const lq_ising_row *row, double sites, double energy)
{
    return sites * row->value[ISING_FREE_ENERGY] - row->value[ISING_BETA] * energy;
}

/* The logarithm of the visits that one state of this energy should have had in the whole run. */
static double ln_visits_per_state(const lq_ising_run *run, double sites, double energy)
{
    double largest = -INFINITY, sum = 0;
    for (uint32_t i = 0; i < run->count; i++)
        largest = fmax(largest, ln_chance(&run->rows[i], sites, energy));
    for (uint32_t i = 0; i < run->count; i++) {
        double exponent = ln_chance(&run->rows[i], sites, energy) - largest;
        if (exponent > NEGLIGIBLE)
            sum += run->rows[i].value[ISING_POPULATION] * exp(exponent);
    }
    return largest + log(sum);
}

typedef struct {
    double ln_z, energy, variance;
} canonical;

static canonical at_temperature(const lq_ising_density *density, double beta)
{
    const struct lq_ising_level *level, *peak = density->levels, *end = peak + density->count;
    for (level = peak; level < end; level++)
        if (level->ln_states - peak->ln_states > beta * (level->energy - peak->energy))
            peak = level;
    double total = 0, first = 0, second = 0;
    for (level = density->levels; level < end; level++) {
        double above = level->energy - peak->energy;
        double exponent = level->ln_states - peak->ln_states - beta * above;
        double weight = exponent > NEGLIGIBLE ? exp(exponent) : 0;
        total += weight;
        first += weight * above;
        second += weight * above * above;
    }
    first /= total;
    return (canonical){peak->ln_states - beta * peak->energy + log(total), peak->energy + first,
                       second / total - first * first};
}

lq_error lq_ising_reweight(lq_ising_run *run, const lq_ising_population *population,
                           lq_ising_density *density)
{
    uint32_t levels = lq_ising_levels(population->state.shape);
    double sites = population->state.shape.sites;
    LQ_TRY(lq_allocate(levels * sizeof *density->levels, "the density of states",
                       (void **)&density->levels));
    density->count = 0;
    for (uint32_t level = 0; level < levels; level++) {
        double energy = lq_ising_energy(&population->energies, level);
        if (run->visits[level])
            density->levels[density->count++] = (struct lq_ising_level){
                energy, log((double)run->visits[level]) - ln_visits_per_state(run, sites, energy)};
    }
    double excess = at_temperature(density, 0).ln_z - sites * M_LN2;
    for (uint32_t i = 0; i < density->count; i++)
        density->levels[i].ln_states -= excess;

    for (uint32_t i = 0; i < run->count; i++) {
        double *value = run->rows[i].value, beta = value[ISING_BETA];
        canonical found = at_temperature(density, beta);
        value[ISING_REWEIGHTED_E] = found.energy / sites;
        value[ISING_REWEIGHTED_C] = beta * beta * found.variance / sites;
        value[ISING_REWEIGHTED_FREE_ENERGY] = -found.ln_z / sites;
    }
    return NULL;
}
