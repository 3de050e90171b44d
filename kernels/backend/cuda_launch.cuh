/* Runs a kernel with a thread per site and a block per group. */
#ifndef LQ_KERNELS_BACKEND_CUDA_LAUNCH_CUH
#define LQ_KERNELS_BACKEND_CUDA_LAUNCH_CUH

#include "device/cuda.h"
#include "kernels/backend/cuda_site.cuh"

#include <numeric>

/* It sets the registers that a thread may have. A kernel's file may choose otherwise. */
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

static inline uint32_t blocks_for(uint32_t count, uint32_t per_block)
{
    return (count + per_block - 1) / per_block;
}

template <typename... arguments>
static lq_error launch_sharing(size_t shared_size, void kernel(arguments...), dim3 blocks,
                               dim3 threads, arguments... values)
{
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t shape = {blocks, threads, shared_size, 0, &early, lq_cuda_launches_early()};
    return lq_cuda_error(cudaLaunchKernelEx(&shape, kernel, values...));
}

template <typename... arguments>
static lq_error launch(void kernel(arguments...), dim3 blocks, dim3 threads, arguments... values)
{
    return launch_sharing(0, kernel, blocks, threads, values...);
}

/* Sites of both parities go to neighbouring warps, which then share links in their cache. */
LQ_INLINE uint32_t index_in_tile(uint32_t tile, bool both)
{
    return (both ? tile / 2 : tile) * LQ_GPU_TILE + threadIdx.x % LQ_GPU_TILE;
}

LQ_INLINE uint32_t tile_of_warp(uint32_t block)
{
    return (block * LQ_GROUP + threadIdx.x) / LQ_GPU_TILE;
}

template <typename arguments, void kernel(const arguments *, site)>
static __global__ void __launch_bounds__(LQ_GROUP, LQ_BLOCKS_PER_SM)
    for_sites(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a,
              lq_sites sites)
{
    /* The odd sites go backwards, to begin with what the even ones left in the cache. */
    uint32_t tile = tile_of_warp(sites == LQ_ODD ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    uint32_t index = index_in_tile(tile, sites == LQ_ALL_SITES);
    site x = site_at(&lattice, sites == LQ_ALL_SITES ? tile % 2 : sites, index);
    wait_for_previous_kernel();
    if (index < lattice.half_volume)
        kernel(&a, x);
}

#define LQ_KERNEL(name)                                                                            \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t blocks = blocks_for(lattice->half_volume, LQ_GROUP);                              \
        return launch(for_sites<lq_##name##_takes, name>,                                          \
                      (sites == LQ_ALL_SITES ? 2 : 1) * blocks, LQ_GROUP, *lattice, *arguments,    \
                      sites);                                                                      \
    }                                                                                              \
    typedef int lq_##name##_defined

/* A block has a warp for each direction and parity, and the registers of two other blocks. */
template <typename arguments, void kernel(const arguments *, site, int)>
static __global__ void __launch_bounds__(2 * LQ_GROUP, LQ_BLOCKS_PER_SM / 2)
    for_links(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a)
{
    uint32_t index = blockIdx.x * LQ_GPU_TILE + threadIdx.x;
    site x = site_at(&lattice, threadIdx.z, index);
    wait_for_previous_kernel();
    if (index < lattice.half_volume)
        kernel(&a, x, threadIdx.y);
}

#define LQ_LINK_KERNEL(name)                                                                       \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites,                           \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        return launch(for_links<lq_##name##_takes, name>, lattice->tiles,                          \
                      dim3(LQ_GPU_TILE, LQ_DIRECTIONS, 2), *lattice, *arguments);                  \
    }                                                                                              \
    typedef int lq_##name##_defined

/* The lattice falls into boxes that hold each colour once. The directions before mu change a colour
 * by the multiples of step[mu], and a box is step[mu] / step[mu + 1] sites long. */
typedef struct {
    uint32_t step[LQ_DIRECTIONS + 1];
} colour_boxes;

static inline colour_boxes boxes_of(lq_colouring colouring)
{
    colour_boxes boxes = {{colouring.colours}};
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        boxes.step[mu + 1] = std::gcd(boxes.step[mu], colouring.weights[mu]);
    return boxes;
}

LQ_INLINE site site_of_colour(const lq_lattice *lattice, lq_colouring colouring, uint32_t colour,
                              colour_boxes boxes, uint32_t box)
{
    uint32_t number = 0, parity = 0, excess = colouring.colours - colour;
    LQ_UNROLL
    for (int mu = LQ_TIME; mu >= 0; mu--) {
        uint32_t boxes_in_layer = lattice->stride[mu] / (boxes.step[0] / boxes.step[mu]);
        uint32_t c = box / boxes_in_layer * (boxes.step[mu] / boxes.step[mu + 1]);
        box %= boxes_in_layer;
        while ((excess + colouring.weights[mu] * c) % boxes.step[mu] != 0)
            c++;
        excess += colouring.weights[mu] * c;
        number += c * lattice->stride[mu];
        parity ^= c & 1;
    }
    return site_at(lattice, parity, number / 2);
}

template <typename arguments, void kernel(const arguments *, site)>
static __global__ void __launch_bounds__(LQ_GROUP, LQ_BLOCKS_PER_SM)
    for_colour(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a,
               colour_boxes boxes, uint32_t count)
{
    uint32_t box = blockIdx.x * LQ_GROUP + threadIdx.x;
    site x = site_of_colour(&lattice, a.colouring, a.colour, boxes, box);
    wait_for_previous_kernel();
    if (box < count)
        kernel(&a, x);
}

#define LQ_COLOUR_KERNEL(name)                                                                     \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites,                           \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t count = 2 * lattice->half_volume / arguments->colouring.colours;                  \
        return launch(for_colour<lq_##name##_takes, name>, blocks_for(count, LQ_GROUP), LQ_GROUP,  \
                      *lattice, *arguments, boxes_of(arguments->colouring), count);                \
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
    uint32_t tile = tile_of_warp(blockIdx.x), index = index_in_tile(tile, true);
    real terms[count] = {};
    wait_for_previous_kernel();
    if (index < slice_size)
        kernel(&a, site_at(&lattice, tile % 2, blockIdx.y * slice_size + index), terms);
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
    reduce_block<sums, count>(terms, lattice.partial_sums + blockIdx.x * LQ_MAX_SUMS);
}

/* Adds up the groups of the first slices, and brings their sums to the host. */
template <int sums, int count>
static lq_error finish_sums(const lq_lattice *lattice, uint32_t slices)
{
    LQ_TRY(launch(reduce_slices<sums, count>, slices, LQ_GROUP, *lattice));
    return lattice->defers_sums ? lq_cuda.mark() : lq_cuda.wait();
}

#define LQ_REDUCING_KERNEL(name, sums, maxima)                                                     \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t slices = sites == LQ_FIRST_SLICE ? 1 : lattice->slices;                           \
        LQ_TRY(launch(reduce_sites<lq_##name##_takes, name, sums, (sums) + (maxima)>,              \
                      dim3(lattice->groups, slices), LQ_GROUP, *lattice, *arguments));             \
        return finish_sums<sums, (sums) + (maxima)>(lattice, slices);                              \
    }                                                                                              \
    static_assert((sums) + (maxima) <= LQ_MAX_SUMS, "too many sums")

#endif
