/* Runs a kernel with a block for some even sites, and a thread for each of their arms. */
#ifndef LQ_KERNELS_BACKEND_CUDA_STAR_CUH
#define LQ_KERNELS_BACKEND_CUDA_STAR_CUH

#include "kernels/backend/cuda_launch.cuh"

/* A kernel's file may choose otherwise. */
#ifndef LQ_STARS_PER_BLOCK
#define LQ_STARS_PER_BLOCK LQ_GPU_TILE
#endif

enum { LQ_BOARD_STRIDE = LQ_STARS_PER_BLOCK, STAR_THREADS = LQ_ARMS * LQ_BOARD_STRIDE };

#define STAR_BOUNDS __launch_bounds__(STAR_THREADS, (LQ_BLOCKS_PER_SM * LQ_GROUP) / STAR_THREADS)

/* Whole time slices overflow the cache. So a band of stars is followed through all times, and then
 * the next band: the grid is (block in the band, time, band). */
enum { STARS_IN_BAND = 4096 };

template <typename... arguments>
static lq_error launch_in_bands(void kernel(lq_lattice, arguments...), const lq_lattice *lattice,
                                uint32_t stars_in_slice, int reals, arguments... values)
{
    uint32_t blocks = blocks_for(stars_in_slice, LQ_BOARD_STRIDE);
    uint32_t bands = blocks_for(stars_in_slice, STARS_IN_BAND);
    int size = sizeof(real) * reals * LQ_BOARD_STRIDE;
    LQ_TRY(lq_cuda_error(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, size)));
    return launch_sharing(size, kernel,
                          dim3(blocks_for(blocks, bands), lattice->extents.length[LQ_TIME], bands),
                          dim3(LQ_BOARD_STRIDE, LQ_ARMS), *lattice, values...);
}

LQ_INLINE uint32_t star_in_slice(uint32_t band)
{
    return (band * gridDim.x + blockIdx.x) * LQ_BOARD_STRIDE + threadIdx.x;
}

template <typename arguments, void first(const arguments *, site, int, real *),
          void second(const arguments *, site, int, const real *)>
static __global__ void STAR_BOUNDS for_stars(const __grid_constant__ lq_lattice lattice,
                                             const __grid_constant__ arguments a)
{
    extern __shared__ real board[];
    uint32_t slice_size = lattice.stride[LQ_TIME] / 2, index = star_in_slice(blockIdx.z);
    site x = site_at(&lattice, LQ_EVEN, blockIdx.y * slice_size + index);
    wait_for_previous_kernel();
    if (index < slice_size)
        first(&a, x, threadIdx.y, board + threadIdx.x);
    __syncthreads();
    if (index < slice_size)
        second(&a, x, threadIdx.y, board + threadIdx.x);
}

#define LQ_STAR_KERNEL(name, first, second, reals)                                                 \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites,                           \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        return launch_in_bands(for_stars<lq_##name##_takes, first, second>, lattice,               \
                               lattice->stride[LQ_TIME] / 2, reals, *arguments);                   \
    }                                                                                              \
    typedef int lq_##name##_defined

/* A colour has the even sites of every other row, in every other plane. */
LQ_INLINE site star_of_colour(const lq_lattice *lattice, uint32_t colour, uint32_t t,
                              uint32_t index)
{
    const uint32_t *stride = lattice->stride;
    uint32_t row = (uint32_t)__umul64hi(2 * index, lattice->reciprocal[0]);
    uint32_t plane = (uint32_t)__umul64hi(2 * row, lattice->reciprocal[1]);
    uint32_t number = 2 * index + (row + (colour + t) % 2) * stride[1] +
                      (plane + (colour / 2 + t) % 2) * stride[2] + t * stride[LQ_TIME];
    return site_at(lattice, LQ_EVEN, number / 2);
}

template <typename arguments, typename kept, void first(const arguments *, site, int, real *),
          void then(const arguments *, site, int, int, real *, kept *)>
static __global__ void STAR_BOUNDS update_stars(const __grid_constant__ lq_lattice lattice,
                                                const __grid_constant__ arguments a)
{
    extern __shared__ real board[];
    /* Every other colour goes backwards, to begin with what the last one left in the cache. */
    uint32_t t = a.colour % 2 ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
    uint32_t index = star_in_slice(a.colour % 2 ? gridDim.z - 1 - blockIdx.z : blockIdx.z);
    bool exists = index < lattice.stride[LQ_TIME] / (2 * LQ_STAR_COLOURS);
    site x = star_of_colour(&lattice, a.colour, t, index);
    kept own;
    wait_for_previous_kernel();
    if (exists)
        first(&a, x, threadIdx.y, board + threadIdx.x);
    LQ_ROLLED
    for (int round = 0; round < LQ_DIRECTIONS; round++) {
        __syncthreads();
        if (exists)
            then(&a, x, threadIdx.y, round, board + threadIdx.x, &own);
    }
}

#define LQ_STAR_UPDATE_KERNEL(name, first, then, kept, reals)                                      \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites,                           \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        return launch_in_bands(update_stars<lq_##name##_takes, kept, first, then>, lattice,        \
                               lattice->stride[LQ_TIME] / (2 * LQ_STAR_COLOURS), reals,            \
                               *arguments);                                                        \
    }                                                                                              \
    typedef int lq_##name##_defined

#endif
