#include "ising/row.h"

#include <math.h>

const char *const lq_ising_column_names[ISING_COLUMNS] = {
    "beta",
    "e",
    "c",
    "m_abs",
    "m2",
    "m4",
    "beta_free_energy",
    "s",
    "population",
    "ln_z_ratio",
    "rho_t",
    "families",
    "e_min",
    "q2",
    "q4",
    "family_entropy",
    "binder",
    "e_reweighted",
    "c_reweighted",
    "beta_free_energy_reweighted",
};

typedef struct {
    double first, second, fourth;
} moments;

/* Of a mean of spins, whose histogram counts half the size of their sum. NaN if it is empty. */
static moments spin_moments(const uint32_t *histogram, uint32_t sites)
{
    double total = 0;
    moments sums = {0};
    for (uint32_t bin = 0; bin <= sites / 2; bin++) {
        if (!histogram[bin])
            continue;
        double count = histogram[bin], mean = 2.0 * bin / sites, square = mean * mean;
        total += count;
        sums.first += count * mean;
        sums.second += count * square;
        sums.fourth += count * square * square;
    }
    return (moments){sums.first / total, sums.second / total, sums.fourth / total};
}

static void observe_energy(const lq_ising_histogram *energies, double sites, double *value)
{
    double mean = 0, squares = 0;
    for (uint32_t level = energies->lowest; level <= energies->highest; level++)
        mean += energies->counts[level] * lq_ising_energy(energies, level);
    mean /= energies->total;
    for (uint32_t level = energies->lowest; level <= energies->highest; level++) {
        double deviation = lq_ising_energy(energies, level) - mean;
        squares += energies->counts[level] * deviation * deviation;
    }
    value[ISING_E] = mean / sites;
    value[ISING_C] = value[ISING_BETA] * value[ISING_BETA] * squares / energies->total / sites;
    value[ISING_E_MIN] = lq_ising_energy(energies, energies->lowest) / sites;
}

static void observe_families(const ising_families *families, double size, double *value)
{
    double mean_log_size = (double)families->entropy / ISING_ENTROPY_SCALE / size;
    value[ISING_POPULATION] = size;
    value[ISING_FAMILIES] = (double)families->count;
    value[ISING_RHO_T] = (double)families->squares / size;
    value[ISING_FAMILY_ENTROPY] = families->count > 1 ? log(size) - mean_log_size : 0;
}

lq_ising_row lq_ising_observe(const lq_ising_population *population, double beta,
                              const lq_ising_row *previous, double ln_z_ratio)
{
    uint32_t sites = population->state.shape.sites;
    moments m = spin_moments(population->census.magnetizations, sites);
    moments q = spin_moments(population->census.overlaps, sites);
    lq_ising_row row = {{
        [ISING_BETA] = beta,
        [ISING_M_ABS] = m.first,
        [ISING_M2] = m.second,
        [ISING_M4] = m.fourth,
        [ISING_FREE_ENERGY] = -M_LN2,
        [ISING_LN_Z_RATIO] = ln_z_ratio,
        [ISING_Q2] = q.second,
        [ISING_Q4] = q.fourth,
        [ISING_REWEIGHTED_E] = NAN,
        [ISING_REWEIGHTED_C] = NAN,
        [ISING_REWEIGHTED_FREE_ENERGY] = NAN,
    }};
    observe_energy(&population->energies, sites, row.value);
    observe_families(population->census.families, population->energies.total, row.value);
    if (previous) {
        row.value[ISING_FREE_ENERGY] = previous->value[ISING_FREE_ENERGY] - ln_z_ratio / sites;
        row.value[ISING_E_MIN] = fmin(row.value[ISING_E_MIN], previous->value[ISING_E_MIN]);
    }
    row.value[ISING_S] = lq_ising_entropy(&row);
    row.value[ISING_BINDER] = lq_ising_binder(&row);
    return row;
}
