/* The CPU side of jacobi.h. A batch gives each thread its own matrices; one large matrix is shared.
 * The results do not depend on which. */
#include "kernels/svd/jacobi.h"

enum { SHARED_FROM = 1 << 14, TILED_FROM = 64, TILE = 8 };

static int workspaces_for(const lq_svd_job *job)
{
    size_t threads = omp_get_max_threads();
    return job->count < threads ? 1 : (int)threads;
}

static size_t workspace_size(const lq_svd_job *job)
{
    return workspaces_for(job) * lay_out(job, NULL).size;
}

static void run_thread(const lq_svd_job *job, char *memory, bool shared, int thread, int threads)
{
    int tile = job->columns < TILED_FROM ? 1 : TILE;
    team t = shared ? cpu_team(thread, threads, tile) : cpu_team(0, 1, tile);
    size_t first = 0, end = job->count;
    if (!shared) {
        first = job->count * thread / threads;
        end = job->count * (thread + 1) / threads;
        memory += thread * lay_out(job, NULL).size;
    }
    for (size_t index = first; index < end; index++)
        decompose(t, job, index, memory);
}

static lq_error run(const lq_svd_job *job, void *memory)
{
    bool shared = workspaces_for(job) == 1;
    size_t entries = (size_t)job->rows * job->columns * (shared ? 1 : job->count);
    if (entries * sizeof(scalar) / sizeof(real) < SHARED_FROM) {
        run_thread(job, memory, true, 0, 1);
        return NULL;
    }
#pragma omp parallel
    run_thread(job, memory, shared, omp_get_thread_num(), omp_get_num_threads());
    return NULL;
}
