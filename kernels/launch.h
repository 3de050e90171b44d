/* How host code calls a site kernel. A kernel's source is compiled once for each device and
 * precision; LQ_DECLARE_KERNEL(name, arguments) in its header gives
 *
 *     lq_error lq_run_name(const lq_lattice *, lq_precision, lq_sites, const arguments *);
 *
 * which picks the right one. After a kernel that sums, lq_lattice_sum has the result. */
#ifndef LQ_KERNELS_LAUNCH_H
#define LQ_KERNELS_LAUNCH_H

#ifdef __cplusplus
#define LQ_C_LINKAGE extern "C"
extern "C" {
#else
#define LQ_C_LINKAGE
#endif

#include "core/precision.h"
#include "field/lattice.h"

#ifdef __cplusplus
}
#endif

#ifdef LQ_WITH_CUDA
#define LQ_ON_GPU(launcher) launcher
#else
#define LQ_ON_GPU(launcher) NULL
#endif

/* Only those that a kernel is built for exist. */
#define LQ_DECLARE_LAUNCHERS(name, arguments)                                                      \
    typedef arguments lq_##name##_takes;                                                           \
    typedef lq_error lq_##name##_launcher(const lq_lattice *, lq_sites, const arguments *);        \
    LQ_C_LINKAGE lq_##name##_launcher lq_##name##_cpu_double;                                      \
    LQ_C_LINKAGE lq_##name##_launcher lq_##name##_cpu_single;                                      \
    LQ_C_LINKAGE lq_##name##_launcher lq_##name##_cpu_half;                                        \
    LQ_C_LINKAGE lq_##name##_launcher lq_##name##_gpu_double;                                      \
    LQ_C_LINKAGE lq_##name##_launcher lq_##name##_gpu_single;                                      \
    LQ_C_LINKAGE lq_##name##_launcher lq_##name##_gpu_half

#define LQ_DECLARE_KERNEL(name, arguments)                                                         \
    LQ_DECLARE_LAUNCHERS(name, arguments);                                                         \
    LQ_CHECKED static inline lq_error lq_run_##name(                                               \
        const lq_lattice *lattice, lq_precision precision, lq_sites sites, const arguments *a)     \
    {                                                                                              \
        lq_##name##_launcher *const launchers[2][2] = {                                            \
            {lq_##name##_cpu_double, lq_##name##_cpu_single},                                      \
            {LQ_ON_GPU(lq_##name##_gpu_double), LQ_ON_GPU(lq_##name##_gpu_single)}};               \
        return launchers[lattice->device][precision](lattice, sites, a);                           \
    }                                                                                              \
    typedef int lq_##name##_declared

#endif
