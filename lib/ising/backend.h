/* The steps of population annealing on one device. Each gives the same bits on either. */
#ifndef LQ_ISING_BACKEND_H
#define LQ_ISING_BACKEND_H

#ifdef __cplusplus
extern "C" {
#endif

#include "core/error.h"
#include "kernels/ising/state.h"

typedef struct {
    /* The bytes that `work` needs for a population of up to `capacity`. */
    uint64_t (*work_size)(ising_shape shape, uint32_t capacity);
    lq_error (*randomize)(const ising_state *state, uint64_t key);
    /* From `broken` and `mean_copies` to `next_spins`, `next_family` and `live_size`. What follows
     * goes by that size. */
    lq_error (*resample)(const ising_state *state, uint64_t key);
    lq_error (*sweep)(const ising_state *state, const ising_acceptance *table, uint64_t key,
                      uint32_t sweeps);
    /* Fills `broken`, `down` and `unlike`, which must be zero. */
    lq_error (*count_spins)(const ising_state *state);
    /* Adds those to the census. */
    lq_error (*take_census)(const ising_state *state);
} lq_ising_backend;

extern const lq_ising_backend lq_ising_cpu, lq_ising_gpu;

/* The parts that work on strips, which have files of their own. */
uint64_t lq_ising_cpu_work_size(ising_shape shape, uint32_t capacity);
lq_error lq_ising_cpu_sweep(const ising_state *seen, const ising_acceptance *table, uint64_t key,
                            uint32_t sweeps);
lq_error lq_ising_cpu_count_spins(const ising_state *seen);
lq_error lq_ising_gpu_sweep(const ising_state *state, const ising_acceptance *table, uint64_t key,
                            uint32_t sweeps);
lq_error lq_ising_gpu_count_spins(const ising_state *state);

static inline uint64_t lq_ising_ceil_div(uint64_t count, uint64_t unit)
{
    return (count + unit - 1) / unit;
}

#ifdef __cplusplus
}
#endif

#endif
