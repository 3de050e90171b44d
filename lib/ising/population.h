/* Replicas of one model on a device. The same calls give the same bits on every device. */
#ifndef LQ_ISING_POPULATION_H
#define LQ_ISING_POPULATION_H

#include "device/device.h"
#include "ising/backend.h"
#include "ising/model.h"

enum { LQ_ISING_MAX_REPLICAS = 2000000000, LQ_ISING_MAX_SWEEPS = 10000000 };

/* The replicas at each energy, base + 4 * level. Those outside [lowest, highest] are empty. */
typedef struct {
    int64_t base;
    uint32_t lowest, highest, total;
    const uint32_t *counts;
} lq_ising_histogram;

typedef struct {
    uint32_t target; /* the size that resampling aims at */

    /* On the host, as of the latest lq_ising_measure. */
    ising_census census;
    lq_ising_histogram energies;

    lq_device device; /* private from here on */
    const lq_ising_backend *backend;
    ising_state state;
    void *memory;
    uint64_t *mean_copies;
} lq_ising_population;

static inline uint32_t lq_ising_levels(ising_shape shape)
{
    return lq_ising_bonds(shape) / 2 + 1;
}

static inline double lq_ising_energy(const lq_ising_histogram *histogram, uint32_t level)
{
    return (double)histogram->base + 4.0 * level;
}

/* Takes all the memory that a run needs. Free it after a failure too. */
LQ_CHECKED lq_error lq_ising_population_create(ising_shape shape, uint32_t target, lq_device device,
                                               lq_ising_population *population);
void lq_ising_population_free(lq_ising_population *population);

/* A model of that shape, for the replicas that come next. */
LQ_CHECKED lq_error lq_ising_set_model(lq_ising_population *population,
                                       const lq_ising_model *model);

/* For replicas that the caller puts there. */
LQ_CHECKED lq_error lq_ising_set_size(lq_ising_population *population, uint32_t size);

/* `target` replicas at infinite temperature, each a family. */
LQ_CHECKED lq_error lq_ising_randomize(lq_ising_population *population, uint64_t key);

/* Replaces each measured replica, in order, by a number of copies whose mean is in proportion to
 * exp(-step E). The new size is not known before the next measurement. */
LQ_CHECKED lq_error lq_ising_resample(lq_ising_population *population, double step, uint64_t key);

/* Checkerboard Metropolis sweeps. */
LQ_CHECKED lq_error lq_ising_sweep(lq_ising_population *population, double beta, uint32_t sweeps,
                                   uint64_t key);

/* Fails if resampling has left no replica, or more than there is room for. */
LQ_CHECKED lq_error lq_ising_measure(lq_ising_population *population);

/* The mean over the replicas of exp(-step (E - their lowest E)). */
double lq_ising_mean_weight(const lq_ising_histogram *histogram, double step);

/* The number of broken bonds of each measured replica. */
LQ_CHECKED lq_error lq_ising_get_broken(const lq_ising_population *population, uint32_t *broken);

#endif
