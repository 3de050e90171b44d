/* The passes of the blocked method that the BLAS lacks; job.h says what each one does. */
#define SVD_ONE_LANE
#include "kernels/svd/jacobi.h"

enum { TILE_ROWS = 64, TILE_COLUMNS = 8, CLUSTER_SWEEPS = 10 };

/* A rotation that the tolerance does not call for is still made if its square is negligible. */
#define HARMLESS_ANGLE 0x1p-36

LQ_INLINE scalar *entry_in(lq_svd_view view, int i, int j)
{
    return (scalar *)(view.high + place_in(view, i, j));
}

LQ_INLINE scalar times_square(scalar entry, double factor)
{
    return factor ? shift(shift(entry, factor), factor) : entry;
}

LQ_INLINE void gather_entry(const lq_gather_job *job, int i, int j)
{
    scalar entry = scalar_of(0);
    if (job->from.high && !(job->upper && i > j))
        entry = *entry_in(job->from, job->from_rows ? job->from_rows[i] : i,
                          job->from_columns ? job->from_columns[j] : j);
    entry = times_square(entry, job->factor);
    if (job->column_factors)
        entry = scale(entry, job->column_factors[j]);
    if (i == j)
        RE(entry) += job->diagonal;
    *entry_in(job->to, i, j) = job->conjugated ? conjugate(entry) : entry;
}

LQ_INLINE void gather_pass(team t, const lq_gather_job *job)
{
    int down = (job->rows + TILE_ROWS - 1) / TILE_ROWS;
    GROUP_LOOP (t, tile, down * ((job->columns + TILE_COLUMNS - 1) / TILE_COLUMNS)) {
        int top = tile % down * TILE_ROWS, left = tile / down * TILE_COLUMNS;
        for (int j = left; j < left + TILE_COLUMNS && j < job->columns; j++)
            MEMBER_LOOP (t, i, job->rows - top < TILE_ROWS ? job->rows - top : TILE_ROWS)
                gather_entry(job, top + i, j);
    }
}

/* The same for whole columns that only move. */
LQ_INLINE void move_pass(team t, const lq_gather_job *job)
{
    GROUP_LOOP (t, j, job->columns) {
        scalar *__restrict__ to = entry_in(job->to, 0, j);
        const scalar *__restrict__ from =
            entry_in(job->from, 0, job->from_columns ? job->from_columns[j] : j);
        MEMBER_LOOP (t, i, job->rows)
            to[i] = from[i];
    }
}

/* Squares are summed in runs of 16, which keeps the rounding of a long column small. */
LQ_INLINE void profile_pass(team t, const lq_profile_job *job)
{
    GROUP_LOOP (t, j, job->columns) {
        peak best = {0, 0};
        double sum = 0;
        for (int first = t.member; first < job->rows; first += 16 * t.members) {
            double run = 0;
            LQ_UNROLL
            for (int k = 0; k < 16; k++) {
                int i = first + k * t.members;
                scalar entry = i < job->rows ? *entry_in(job->a, i, j) : scalar_of(0);
                entry = times_square(entry, job->factor);
                best.size = rough_size(entry) > best.size ? rough_size(entry) : best.size;
                run += squared_size(entry);
            }
            sum += run;
        }
        lq_profile profile = {group_peak(t, best).size, 0, group_sum(t, sum)};
        if (j < job->rows)
            profile.diagonal = rough_size(times_square(*entry_in(job->a, j, j), job->factor));
        if (t.member == 0)
            job->profiles[j] = profile;
    }
}

LQ_INLINE void find_angles_pass(team t, const lq_angle_job *job)
{
    GROUP_LOOP (t, j, job->columns) {
        double own = job->profiles[j].squared_norm, inverse_norm = reciprocal_root(own), sum = 0;
        peak worst = {0, 0}, partner = {0, j};
        MEMBER_LOOP (t, i, j) {
            scalar product = *entry_in(job->gram, i, j), angle = scalar_of(0);
            double other = job->profiles[i].squared_norm, size = rough_size(product);
            double cosine = size * reciprocal_root(other) * inverse_norm;
            bool needed = cosine > job->tolerance;
            worst = higher(worst, isnan(cosine) ? INFINITY : cosine, 0);
            if (size < (needed ? job->largest_angle : HARMLESS_ANGLE) * (other - own))
                angle = scale(product, 1 / (other - own));
            else if (needed)
                partner = higher(partner, 0, i);
            sum += squared_size(angle);
            *entry_in(job->angles, i, j) = shift(angle, -1);
            *entry_in(job->angles, j, i) = conjugate(angle);
        }
        lq_coupling coupling = {group_peak(t, worst).size, group_sum(t, sum),
                                group_peak(t, partner).place};
        if (t.member == 0) {
            *entry_in(job->angles, j, j) = scalar_of(1);
            job->couplings[j] = coupling;
        }
    }
}

LQ_INLINE void rotate_cluster(team t, const lq_cluster_job *job, lq_cluster cluster,
                              lq_singular_value *norms, int *last_busy_sweep)
{
    scalar *first = (scalar *)job->entries + (size_t)cluster.first * job->step;
    columns x = {first, job->rows, job->rows, job->step};
    columns below = {first + job->rows, job->step - job->rows, job->step - job->rows, job->step};
    workspace w = {.x = x, .w = below, .norms = norms, .last_busy_sweep = last_busy_sweep};
    GROUP_LOOP (t, j, cluster.count)
        keep_norm(t, w, j, 0, 0);
    publish(last_busy_sweep, 0);
    wait_for_team(t);
    converge(t, w, cluster.count, CLUSTER_SWEEPS, true);
    GROUP_LOOP (t, j, cluster.count)
        MEMBER_LOOP (t, i, x.rows)
            column_of(x, j)[i] = shift(column_of(x, j)[i], power_of_two(norms[j].exponent));
}

#ifdef __CUDACC__
enum { BLOCKS = 2048, THREADS = 256 };

template <typename job_type, void pass(team, const job_type *)>
static __global__ void __launch_bounds__(THREADS) on_grid(const __grid_constant__ job_type job)
{
    pass(gpu_team(32, true), &job);
}

#define LAUNCHER(name, job_type)                                                                   \
    static lq_error name(const job_type *job)                                                      \
    {                                                                                              \
        on_grid<job_type, name##_pass><<<BLOCKS, THREADS>>>(*job);                                 \
        return lq_cuda_error(cudaGetLastError());                                                  \
    }

static __global__ void __launch_bounds__(THREADS) on_clusters(lq_cluster_job job)
{
    __shared__ lq_singular_value norms[LQ_MAX_CLUSTER];
    __shared__ int last_busy_sweep;
    rotate_cluster(gpu_team(32, false), &job, job.clusters[blockIdx.x], norms, &last_busy_sweep);
}

static lq_error rotate_clusters(const lq_cluster_job *job)
{
    on_clusters<<<job->count, THREADS>>>(*job);
    return lq_cuda_error(cudaGetLastError());
}
#else
#define LAUNCHER(name, job_type)                                                                   \
    static lq_error name(const job_type *job)                                                      \
    {                                                                                              \
        _Pragma("omp parallel")                                                                    \
        {                                                                                          \
            const job_type own = *job;                                                             \
            name##_pass(cpu_team(omp_get_thread_num(), omp_get_num_threads(), 1), &own);           \
        }                                                                                          \
        return NULL;                                                                               \
    }

static lq_error rotate_clusters(const lq_cluster_job *job)
{
#pragma omp parallel for schedule(dynamic)
    for (int k = 0; k < job->count; k++) {
        lq_singular_value norms[LQ_MAX_CLUSTER];
        int last_busy_sweep;
        rotate_cluster(cpu_team(0, 1, 1), job, job->clusters[k], norms, &last_busy_sweep);
    }
    return NULL;
}
#endif

LAUNCHER(gather, lq_gather_job)
LAUNCHER(move, lq_gather_job)
LAUNCHER(profile, lq_profile_job)
LAUNCHER(find_angles, lq_angle_job)

const lq_svd_passes IN_THIS_VARIANT(lq_passes) = {gather, move, profile, find_angles,
                                                  rotate_clusters};
