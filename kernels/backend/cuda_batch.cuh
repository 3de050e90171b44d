/* Runs a kernel with a thread for each site of one parity and each few members of a batch.
 *
 * A block has some rows of neighbouring z planes, for several members, so that it finds most
 * neighbours and links in the L1 cache. Blocks go through all times of one column, a band of rows
 * in a slab of planes, before the next, so that the neighbours in time are still in the L2 cache.
 */
#ifndef LQ_KERNELS_BACKEND_CUDA_BATCH_CUH
#define LQ_KERNELS_BACKEND_CUDA_BATCH_CUH

#include "kernels/backend/cuda_launch.cuh"

/* The threads that a multiprocessor is to hold, which sets the registers of each. */
#ifndef LQ_BATCH_THREADS
#define LQ_BATCH_THREADS 512
#endif

enum {
    BLOCK_DEPTH = 2, /* planes */
    LEAST_SLAB_BITS = 2,
    COLUMN_BYTES = 5000000 /* of spinors in a time slice of a column, for the L2 cache to keep */
};

typedef struct {
    uint32_t parity;
    uint32_t blocks_per_batch; /* blocks that share out the members of the same sites */
    uint32_t slab_bits;        /* a column is 2^slab_bits blocks deep */
    uint32_t band_bits, runs;  /* and 2^-band_bits of a plane wide, which is `runs` blocks */
} batch_shape;

template <typename arguments, void kernel(const arguments *, site, int, int, real *), int width,
          bool summing>
static __global__ void __launch_bounds__(LQ_BATCH_THREADS, 1)
    for_batch(const __grid_constant__ lq_lattice lattice, const __grid_constant__ arguments a,
              batch_shape shape)
{
    /* The odd sites go backwards, to begin with what the even ones left in the cache. */
    uint32_t column = shape.parity ? gridDim.z - 1 - blockIdx.z : blockIdx.z;
    uint32_t layer = shape.parity ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
    uint32_t t = layer >> shape.slab_bits, slab = column >> shape.band_bits,
             band = column - (slab << shape.band_bits);
    uint32_t z = (((slab - t) << shape.slab_bits) + layer) * BLOCK_DEPTH + threadIdx.y;
    uint32_t run = blockIdx.x / shape.blocks_per_batch;
    uint32_t place = (band * shape.runs + run) * blockDim.x + threadIdx.x;
    int first = ((blockIdx.x - run * shape.blocks_per_batch) * blockDim.z + threadIdx.z) * width;
    uint32_t plane_size = lattice.stride[2] / 2, planes = lattice.extents.length[2];
    uint32_t plane = t * planes + z, warp = place / LQ_GPU_TILE;
    site x = site_at(&lattice, shape.parity, plane * plane_size + place);
    wait_for_previous_kernel();
    if (z >= planes || first >= a.count || warp >= lattice.warps_per_plane)
        return;

    real terms[width] = {};
    if (place < plane_size)
        kernel(&a, x, first, width, terms);
    if (!summing)
        return;
    double *sums =
        lattice.device_group_sums + (size_t)(plane * lattice.warps_per_plane + warp) * LQ_MAX_SUMS;
    LQ_UNROLL
    for (int i = 0; i < width; i++) {
        for (int distance = LQ_GPU_TILE / 2; distance > 0; distance /= 2)
            terms[i] += __shfl_down_sync(0xFFFFFFFF, terms[i], distance);
        if (place % LQ_GPU_TILE == 0 && first + i < a.count)
            sums[first + i] = terms[i];
    }
}

/* Blocks have about 128 threads for each member that a thread takes, up to two. */
static inline dim3 batch_block(const lq_lattice *lattice, uint32_t teams, int width)
{
    uint32_t together = teams == 3 ? 3 : min(teams, 2u);
    uint32_t warps = (width == 2 ? 8 : 4) / BLOCK_DEPTH / together;
    return dim3(LQ_GPU_TILE * max(1u, min(warps, lattice->warps_per_plane)), BLOCK_DEPTH, together);
}

static inline batch_shape shape_of_batch(const lq_lattice *lattice, lq_sites parity, int count,
                                         uint32_t teams, dim3 threads)
{
    const uint32_t *length = lattice->extents.length, plane_size = lattice->stride[2] / 2;
    size_t layer_bytes = (size_t)BLOCK_DEPTH * plane_size * count * LQ_SPINOR_SITE_SIZE(STORED);
    batch_shape shape = {(uint32_t)parity, blocks_for(teams, threads.z)};
    while (
        (uint32_t)BLOCK_DEPTH << shape.slab_bits < length[2] &&
        length[LQ_TIME] << shape.slab_bits <= UINT16_MAX / 2 &&
        (shape.slab_bits < LEAST_SLAB_BITS || 2 * layer_bytes << shape.slab_bits <= COLUMN_BYTES))
        shape.slab_bits++;
    while (layer_bytes << shape.slab_bits >> shape.band_bits > COLUMN_BYTES)
        shape.band_bits++;
    shape.runs = blocks_for(plane_size, threads.x << shape.band_bits);
    return shape;
}

template <typename arguments, void kernel(const arguments *, site, int, int, real *), int width,
          bool summing>
static lq_error launch_batch(const lq_lattice *lattice, lq_sites parity, const arguments *a)
{
    const uint32_t *length = lattice->extents.length;
    uint32_t teams = blocks_for(a->count, width);
    dim3 threads = batch_block(lattice, teams, width);
    batch_shape shape = shape_of_batch(lattice, parity, a->count, teams, threads);
    dim3 blocks(shape.blocks_per_batch * shape.runs, length[LQ_TIME] << shape.slab_bits,
                blocks_for(length[2], BLOCK_DEPTH << shape.slab_bits) << shape.band_bits);
    LQ_TRY(
        launch(for_batch<arguments, kernel, width, summing>, blocks, threads, *lattice, *a, shape));
    if (!summing)
        return NULL;
    lq_lattice by_warps = *lattice;
    by_warps.groups = length[2] * lattice->warps_per_plane;
    return finish_sums<LQ_MAX_SUMS, LQ_MAX_SUMS>(&by_warps, lattice->slices);
}

#define BATCH_LAUNCHER(name, width, summing)                                                       \
    lq_error LQ_LAUNCHER(name, gpu)(const lq_lattice *lattice, lq_sites parity,                    \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        if (arguments->count == 1)                                                                 \
            return launch_batch<lq_##name##_takes, name, 1, summing>(lattice, parity, arguments);  \
        return launch_batch<lq_##name##_takes, name, width, summing>(lattice, parity, arguments);  \
    }                                                                                              \
    static_assert((int)LQ_MAX_BATCH <= (int)LQ_MAX_SUMS, "each member needs a sum")

#endif
