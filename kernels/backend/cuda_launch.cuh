/* Runs a kernel with a thread per site and a block per group. */
#ifndef LQ_KERNELS_BACKEND_CUDA_LAUNCH_CUH
#define LQ_KERNELS_BACKEND_CUDA_LAUNCH_CUH

#include "device/cuda.h"
#include "kernels/backend/cuda_site.cuh"

#ifndef LQ_BLOCKS_PER_SM
#define LQ_BLOCKS_PER_SM (sizeof(real) == 8 ? 3 : 5)
#endif

template <typename arguments, void kernel(const arguments *, site)>
static __global__ void __launch_bounds__(LQ_GROUP, LQ_BLOCKS_PER_SM)
    for_sites(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a,
              lq_sites sites)
{
    bool both = sites == LQ_ALL_SITES;
    uint32_t index = (both ? blockIdx.x / 2 : blockIdx.x) * LQ_GROUP + threadIdx.x;
    if (index < lattice.half_volume)
        kernel(&a, site_at(&lattice, both ? blockIdx.x % 2 : sites, index));
}

#define LQ_KERNEL(name)                                                                            \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t blocks = (lattice->half_volume + LQ_GROUP - 1) / LQ_GROUP;                        \
        for_sites<lq_##name##_takes, name>                                                         \
            <<<(sites == LQ_ALL_SITES ? 2 : 1) * blocks, LQ_GROUP>>>(*lattice, *arguments, sites); \
        return lq_cuda_error(cudaGetLastError());                                                  \
    }                                                                                              \
    typedef int lq_##name##_defined

template <typename arguments, void kernel(const arguments *, site, real *), int count>
static __global__ void __launch_bounds__(LQ_GROUP, LQ_BLOCKS_PER_SM)
    sum_sites(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a)
{
    enum { WARPS = LQ_GROUP / LQ_GPU_TILE };
    __shared__ double warp_sums[WARPS][count];
    uint32_t slice_size = lattice.stride[LQ_TIME] / 2;
    uint32_t index = blockIdx.x / 2 * LQ_GROUP + threadIdx.x;
    real terms[count] = {};
    if (index < slice_size)
        kernel(&a, site_at(&lattice, blockIdx.x % 2, blockIdx.y * slice_size + index), terms);

    for (int i = 0; i < count; i++) {
        double sum = terms[i];
        for (int distance = LQ_GPU_TILE / 2; distance > 0; distance /= 2)
            sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
        if (threadIdx.x % LQ_GPU_TILE == 0)
            warp_sums[threadIdx.x / LQ_GPU_TILE][i] = sum;
    }
    __syncthreads();
    if (threadIdx.x < count) {
        double sum = 0;
        for (int warp = 0; warp < WARPS; warp++)
            sum += warp_sums[warp][threadIdx.x];
        size_t group = (size_t)blockIdx.y * gridDim.x + blockIdx.x;
        lattice.device_group_sums[group * count + threadIdx.x] = sum;
    }
}

#define LQ_SUM_KERNEL(name, count)                                                                 \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        dim3 blocks(lattice->groups, sites == LQ_FIRST_SLICE ? 1 : lattice->slices);               \
        sum_sites<lq_##name##_takes, name, count><<<blocks, LQ_GROUP>>>(*lattice, *arguments);     \
        LQ_TRY(lq_cuda_error(cudaGetLastError()));                                                 \
        return lq_device_copy(LQ_GPU, lattice->group_sums, lattice->device_group_sums,             \
                              sizeof(double) * blocks.x * blocks.y * (count));                     \
    }                                                                                              \
    static_assert((count) <= LQ_MAX_SUMS, "too many sums")

#endif
