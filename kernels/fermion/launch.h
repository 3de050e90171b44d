/* How host code calls a kernel of this folder. LQ_DECLARE_SPINOR_KERNEL is LQ_DECLARE_KERNEL with
 * a third precision, for the files that build.mk names. The others compute in double precision
 * whatever they store, and LQ_DECLARE_DOUBLE_KERNEL gives them
 *
 *     lq_error lq_run_name(const lq_lattice *, lq_sites, const arguments *);
 *
 * All run on LQ_EVEN or LQ_ODD. The sum of a batch's member i is lq_lattice_sum(lattice, i). */
#ifndef LQ_KERNELS_FERMION_LAUNCH_H
#define LQ_KERNELS_FERMION_LAUNCH_H

#include "field/dozens.h"
#include "kernels/launch.h"

/* More sums than the lattice holds. They are formed over fixed parts of it, in a fixed order. */
enum { LQ_TABLE_ROWS = 6, LQ_TABLE_COLUMNS = 32, LQ_TABLE_PARTS = 792 };

typedef struct {
    int rows;
    double (*totals)[LQ_TABLE_COLUMNS];               /* on the host */
    double (*parts)[LQ_TABLE_ROWS][LQ_TABLE_COLUMNS]; /* on the device: LQ_TABLE_PARTS + 1 */
} lq_table_of_sums;

#define LQ_DECLARE_SPINOR_KERNEL(name, arguments)                                                  \
    LQ_DECLARE_LAUNCHERS(name, arguments);                                                         \
    LQ_CHECKED static inline lq_error lq_run_##name(                                               \
        const lq_lattice *lattice, lq_precision precision, lq_sites parity, const arguments *a)    \
    {                                                                                              \
        lq_##name##_launcher *const launchers[2][3] = {                                            \
            {lq_##name##_cpu_double, lq_##name##_cpu_single, lq_##name##_cpu_half},                \
            {LQ_ON_GPU(lq_##name##_gpu_double), LQ_ON_GPU(lq_##name##_gpu_single),                 \
             LQ_ON_GPU(lq_##name##_gpu_half)}};                                                    \
        return launchers[lattice->device][precision](lattice, parity, a);                          \
    }                                                                                              \
    typedef int lq_##name##_declared

#define LQ_DECLARE_DOUBLE_KERNEL(name, arguments)                                                  \
    LQ_DECLARE_LAUNCHERS(name, arguments);                                                         \
    LQ_CHECKED static inline lq_error lq_run_##name(const lq_lattice *lattice, lq_sites parity,    \
                                                    const arguments *a)                            \
    {                                                                                              \
        lq_##name##_launcher *const launchers[2] = {lq_##name##_cpu_double,                        \
                                                    LQ_ON_GPU(lq_##name##_gpu_double)};            \
        return launchers[lattice->device](lattice, parity, a);                                     \
    }                                                                                              \
    typedef int lq_##name##_declared

#endif
