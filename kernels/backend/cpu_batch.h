/* Runs a kernel over groups of tiles of one parity, and on each group over the members of a batch,
 * while its links are in the cache. */
#ifndef LQ_KERNELS_BACKEND_CPU_BATCH_H
#define LQ_KERNELS_BACKEND_CPU_BATCH_H

#include "kernels/backend/cpu_launch.h"

/* Written so that the compiler sees that the lanes are in order. */
LQ_INLINE site launched_on(const lq_lattice *lattice, uint32_t code)
{
    return (site){lattice, code / LQ_LANES * LQ_LANES};
}

LQ_INLINE void add_for_member(site_group *group, uint32_t code, int member, real term)
{
    group->partial[code / LQ_LANES % REGISTERS_PER_TILE][member] +=
        __builtin_convertvector(term, wide_real);
}

/* The registers hold the sums of just one member, so the width is always 1. */
#define BATCH_LAUNCHER(name, width, summing)                                                       \
    lq_error LQ_LAUNCHER(name, cpu)(const lq_lattice *lattice, lq_sites parity,                    \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        int count = arguments->count;                                                              \
        SPREAD_OVER_THREADS(lattice, (uint64_t)lattice->tiles *count)                              \
        for (uint32_t task = 0; task < lattice->slices * lattice->groups; task++) {                \
            site_group group = start_group(lattice, task);                                         \
            uint32_t end = group.number % 2 == parity ? group.end_code : 0;                        \
            for (int member = 0; member < count; member++)                                         \
                for (uint32_t code = group.first_code; code < end; code += LQ_LANES) {             \
                    real term;                                                                     \
                    name(arguments, launched_on(lattice, code), member, 1, &term);                 \
                    if (summing)                                                                   \
                        add_for_member(&group, code, member, term);                                \
                }                                                                                  \
            if (summing)                                                                           \
                finish_group(lattice, &group, count, count);                                       \
        }                                                                                          \
        return NULL;                                                                               \
    }                                                                                              \
    _Static_assert((int)LQ_MAX_BATCH <= (int)LQ_MAX_SUMS, "each member needs a sum")

#endif
