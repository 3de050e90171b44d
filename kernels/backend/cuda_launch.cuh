/* Runs a kernel with a thread per site and a block per group. */
#ifndef LQ_KERNELS_BACKEND_CUDA_LAUNCH_CUH
#define LQ_KERNELS_BACKEND_CUDA_LAUNCH_CUH

#include "device/cuda.h"
#include "kernels/backend/cuda_site.cuh"

#ifndef LQ_BLOCKS_PER_SM
#define LQ_BLOCKS_PER_SM (sizeof(real) == 8 ? 3 : 5)
#endif

/* From Hopper on, a kernel's blocks may start while the one before drains. They wait here. */
LQ_INLINE void wait_for_previous_kernel(void)
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

template <typename... arguments>
static lq_error launch(void kernel(arguments...), dim3 blocks, arguments... values)
{
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t shape = {blocks, LQ_GROUP, 0, 0, &early, lq_cuda_launches_early()};
    return lq_cuda_error(cudaLaunchKernelEx(&shape, kernel, values...));
}

template <typename arguments, void kernel(const arguments *, site)>
static __global__ void __launch_bounds__(LQ_GROUP, LQ_BLOCKS_PER_SM)
    for_sites(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a,
              lq_sites sites)
{
    /* The odd sites go backwards, to begin with what the even ones left in the cache. */
    bool both = sites == LQ_ALL_SITES;
    uint32_t block = both              ? blockIdx.x / 2
                     : sites == LQ_ODD ? gridDim.x - 1 - blockIdx.x
                                       : blockIdx.x;
    uint32_t index = block * LQ_GROUP + threadIdx.x;
    site x = site_at(&lattice, both ? blockIdx.x % 2 : sites, index);
    wait_for_previous_kernel();
    if (index < lattice.half_volume)
        kernel(&a, x);
}

#define LQ_KERNEL(name)                                                                            \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t blocks = (lattice->half_volume + LQ_GROUP - 1) / LQ_GROUP;                        \
        return launch(for_sites<lq_##name##_takes, name>,                                          \
                      (sites == LQ_ALL_SITES ? 2 : 1) * blocks, *lattice, *arguments, sites);      \
    }                                                                                              \
    typedef int lq_##name##_defined

LQ_INLINE double combined(double a, double b, bool by_sum)
{
    return by_sum ? a + b : fmax(a, b);
}

/* Combines the terms of a block's threads in a fixed order. */
template <int sums, int count, typename number>
LQ_INLINE void reduce_block(const number *terms, double *totals)
{
    enum { WARPS = LQ_GROUP / LQ_GPU_TILE };
    __shared__ double of_warp[WARPS][count];
    LQ_UNROLL
    for (int i = 0; i < count; i++) {
        double total = terms[i];
        for (int distance = LQ_GPU_TILE / 2; distance > 0; distance /= 2)
            total = combined(total, __shfl_down_sync(0xFFFFFFFF, total, distance), i < sums);
        if (threadIdx.x % LQ_GPU_TILE == 0)
            of_warp[threadIdx.x / LQ_GPU_TILE][i] = total;
    }
    __syncthreads();
    if (threadIdx.x < count) {
        double total = 0;
        for (int warp = 0; warp < WARPS; warp++)
            total = combined(total, of_warp[warp][threadIdx.x], threadIdx.x < sums);
        totals[threadIdx.x] = total;
    }
}

template <typename arguments, void kernel(const arguments *, site, real *), int sums, int count>
static __global__ void __launch_bounds__(LQ_GROUP, LQ_BLOCKS_PER_SM)
    reduce_sites(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a)
{
    uint32_t slice_size = lattice.stride[LQ_TIME] / 2;
    uint32_t index = blockIdx.x / 2 * LQ_GROUP + threadIdx.x;
    real terms[count] = {};
    wait_for_previous_kernel();
    if (index < slice_size)
        kernel(&a, site_at(&lattice, blockIdx.x % 2, blockIdx.y * slice_size + index), terms);
    size_t group = (size_t)blockIdx.y * gridDim.x + blockIdx.x;
    reduce_block<sums, count>(terms, lattice.device_group_sums + group * count);
}

template <int sums, int count>
static __global__ void reduce_slices(const __grid_constant__ lq_lattice lattice)
{
    const double *of_slice =
        lattice.device_group_sums + (size_t)blockIdx.x * lattice.groups * count;
    double terms[count] = {};
    wait_for_previous_kernel();
    for (uint32_t group = threadIdx.x; group < lattice.groups; group += LQ_GROUP)
        for (int i = 0; i < count; i++)
            terms[i] = combined(terms[i], of_slice[(size_t)group * count + i], i < sums);
    reduce_block<sums, count>(terms, lattice.device_slice_sums + blockIdx.x * LQ_MAX_SUMS);
}

#define LQ_REDUCING_KERNEL(name, sums, maxima)                                                     \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t slices = sites == LQ_FIRST_SLICE ? 1 : lattice->slices;                           \
        LQ_TRY(launch(reduce_sites<lq_##name##_takes, name, sums, (sums) + (maxima)>,              \
                      dim3(lattice->groups, slices), *lattice, *arguments));                       \
        LQ_TRY(launch(reduce_slices<sums, (sums) + (maxima)>, slices, *lattice));                  \
        return lq_device_copy(LQ_GPU, lattice->partial_sums, lattice->device_slice_sums,           \
                              sizeof(double) * slices * LQ_MAX_SUMS);                              \
    }                                                                                              \
    static_assert((sums) + (maxima) <= LQ_MAX_SUMS, "too many sums")

#endif
