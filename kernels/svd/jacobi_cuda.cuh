/* The GPU side of jacobi.h. A small matrix gets a block and lives in its shared memory. Larger ones
 * stay in the card's memory, and get a block each or, if they are few, the whole card in turn. */
#include "kernels/svd/jacobi.h"

enum { WARP = 32, SMALL_GROUP = 4, MAX_THREADS = 256 };
enum { SHARED_SIZE = 96 << 10, SHARED_ROWS = 256 };

/* With `side` above 0 the matrices are that square, and the loops along a column unroll. */
template <int side>
static __global__ void __launch_bounds__(MAX_THREADS, 2) in_shared(lq_svd_job job)
{
    extern __shared__ __align__(16) char memory[];
    __builtin_assume((char *)memory != NULL); /* for the faster loads */
    if (side)
        job.rows = job.columns = side;
    for (size_t index = blockIdx.x; index < job.count; index += gridDim.x)
        decompose(gpu_team(SMALL_GROUP, false), &job, index, memory);
}

static __global__ void __launch_bounds__(MAX_THREADS, 1)
    in_global(lq_svd_job job, char *memory, bool whole_grid)
{
    size_t first = whole_grid ? 0 : blockIdx.x;
    memory += first * lay_out(&job, NULL).size;
    for (size_t index = first; index < job.count; index += whole_grid ? 1 : gridDim.x)
        decompose(gpu_team(WARP, whole_grid), &job, index, memory);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool fits_in_shared(const lq_svd_job *job)
{
    return job->rows <= SHARED_ROWS &&
           lay_out(job, NULL).size <=
               least(SHARED_SIZE, lq_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
}

static size_t resident_blocks(void)
{
    int each = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, in_global, MAX_THREADS, 0);
    return (size_t)each * lq_cuda_attribute(cudaDevAttrMultiProcessorCount);
}

/* A block takes a turn for every 16 columns where the whole card takes one for every matrix. */
static bool needs_whole_grid(const lq_svd_job *job)
{
    return job->count * 2 * (MAX_THREADS / WARP) < (size_t)job->columns;
}

static size_t workspace_size(const lq_svd_job *job)
{
    if (fits_in_shared(job))
        return 0;
    size_t teams = needs_whole_grid(job) ? 1 : least(job->count, resident_blocks());
    return teams * lay_out(job, NULL).size;
}

static lq_error run_in_shared(const lq_svd_job *job)
{
    void (*kernel)(lq_svd_job) = in_shared<0>;
#if !SVD_EXTENDED
    if (job->rows == 32 && job->columns == 32)
        kernel = in_shared<32>;
#endif
    int size = (int)lay_out(job, NULL).size;
    int warps = (job->columns / 2 * SMALL_GROUP + WARP - 1) / WARP;
    LQ_TRY(lq_cuda_error(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, size)));
    kernel<<<least(job->count, INT32_MAX), least(MAX_THREADS, warps ? warps * WARP : WARP), size>>>(
        *job);
    return lq_cuda_error(cudaGetLastError());
}

static lq_error run(const lq_svd_job *job, void *memory)
{
    if (fits_in_shared(job))
        return run_in_shared(job);
    bool whole_grid = needs_whole_grid(job);
    int threads = whole_grid ? MAX_THREADS / 2 : MAX_THREADS;
    size_t wanted = whole_grid ? (job->columns * WARP + threads - 1) / threads : job->count;
    void *arguments[] = {(void *)job, &memory, &whole_grid};
    return lq_cuda_error(cudaLaunchCooperativeKernel(
        in_global, least(wanted, resident_blocks() * (MAX_THREADS / threads)), threads, arguments));
}
