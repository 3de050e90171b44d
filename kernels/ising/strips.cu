/* Launchers of kernels/ising/strip.h: a thread per strip. */
#include "device/cuda.h"
#include "ising/backend.h"
#include "kernels/ising/strip.h"

enum { WARP = 32, MAX_GRID_ROWS = 65535, DEFAULT_SHARED_SIZE = 48 << 10 };
enum { THREADS = 128, MAX_THREADS = 1024, BUSY_THREADS = 1280, MAX_TEAMS = 8 };

typedef struct {
    ising_state state;
    uint64_t key;
    ising_acceptance table;
} sweep_job;

LQ_INLINE word *own_board(word *boards, uint32_t thread)
{
    return boards + thread / WARP * (WARP * ISING_ROWS) + thread % WARP;
}

/* Each team has a barrier, at which the team before it only arrives. Their numbers are constants,
 * or a block would hold all that there are, and fewer blocks would fit. */
LQ_INLINE void meet_at_barrier_of(uint32_t team, bool wait)
{
    LQ_UNROLL
    for (uint32_t k = 0; k < MAX_TEAMS; k++) {
        if (k == team && wait)
            asm volatile("barrier.sync %0, %1;" ::"r"(k + 1), "r"(2 * blockDim.x) : "memory");
        if (k == team && !wait)
            asm volatile("barrier.arrive %0, %1;" ::"r"(k + 1), "r"(2 * blockDim.x) : "memory");
    }
}

/* Idle threads draw too, since a warp votes on its darts. */
LQ_INLINE void visit_strip(strip_kind kind, const sweep_job *job, bool in_turn, uint32_t half_sweep,
                           uint32_t group, uint32_t strip, bool idle, word *board, word *lattice)
{
    ising_shape shape = job->state.shape;
    strip_stream stream = {job->key, half_sweep, group * shape.strips + strip};
    word accept[ISING_CLASSES][ISING_ROWS];
    draw_acceptances(&job->table, kind.dimensions, stream, board, accept);
    if (in_turn && half_sweep > 0)
        meet_at_barrier_of(threadIdx.y, true);
    if (!idle)
        update_strip(kind, shape, job->state.segments, half_sweep % 2, strip, accept, lattice);
}

/* A block keeps 2^sharing groups in shared memory, `pitch` words apart, through all the sweeps.
 * Random numbers do not depend on the spins, so several teams, along y, may draw for consecutive
 * half sweeps at once, and update in turn. Each then has a thread for every strip. */
template <int dimensions, bool disordered, int height, bool in_teams>
static __global__ void __launch_bounds__(MAX_THREADS)
    sweep_resident(const __grid_constant__ sweep_job job, uint32_t sweeps, uint32_t sharing,
                   uint32_t pitch)
{
    extern __shared__ word shared[];
    uint32_t thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.y * blockDim.x;
    word *board = own_board(shared, thread), *lattices = shared + threads * ISING_ROWS;
    uint32_t first = blockIdx.x << sharing, groups = ising_live(&job.state).groups;
    if (first >= groups)
        return;
    uint32_t count = min(1u << sharing, groups - first),
             member = threadIdx.x & ((1u << sharing) - 1);
    uint32_t sites = job.state.shape.sites, strips = job.state.shape.strips;
    word *home = job.state.spins + (size_t)first * sites;

    for (uint32_t i = 0; i < count; i++)
        for (uint32_t site = thread; site < sites; site += threads)
            lattices[i * pitch + site] = home[i * sites + site];
    __syncthreads();
    for (uint32_t half_sweep = in_teams ? threadIdx.y : 0; half_sweep < 2 * sweeps;
         half_sweep += blockDim.y) {
        for (uint32_t done = 0; done < (in_teams ? 1 : strips); done += blockDim.x >> sharing) {
            uint32_t strip = done + (threadIdx.x >> sharing);
            visit_strip({dimensions, disordered, height}, &job, in_teams, half_sweep,
                        first + member, strip, strip >= strips || member >= count, board,
                        lattices + member * pitch);
        }
        if (!in_teams)
            __syncthreads();
        else if (half_sweep + 1 < 2 * sweeps)
            meet_at_barrier_of(threadIdx.y + 1 < blockDim.y ? threadIdx.y + 1 : 0, false);
    }
    __syncthreads();
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t site = thread; site < sites; site += threads)
            home[i * sites + site] = lattices[i * pitch + site];
}

/* One colour of the groups from `first` on, in global memory. */
template <int dimensions, bool disordered, int height>
static __global__ void __launch_bounds__(THREADS)
    sweep_in_place(const __grid_constant__ sweep_job job, uint32_t half_sweep, uint32_t first)
{
    __shared__ word boards[THREADS * ISING_ROWS];
    uint32_t group = first + blockIdx.y, strip = blockIdx.x * THREADS + threadIdx.x;
    if (group >= ising_live(&job.state).groups)
        return;
    visit_strip({dimensions, disordered, height}, &job, false, half_sweep, group, strip,
                strip >= job.state.shape.strips, own_board(boards, threadIdx.x),
                job.state.spins + (size_t)group * job.state.shape.sites);
}

/* Lane b receives the number of lanes whose bit b is set. */
LQ_INLINE uint32_t count_over_warp(word bits)
{
    LQ_UNROLL
    for (uint32_t step = 16, low = 0xFFFF; step; step /= 2, low ^= low << step) {
        word other = __shfl_xor_sync(~0u, bits, step);
        bool upper = threadIdx.x & step;
        bits =
            choose(upper ? ~low : low, bits, __funnelshift_l(other, other, upper ? -step : step));
    }
    return __popc(bits);
}

LQ_INLINE void add_over_warp(const tally *counts, uint32_t *totals)
{
    uint32_t sum = 0;
    LQ_UNROLL
    for (int i = 0; i < TALLY_DIGITS; i++)
        sum += count_over_warp(counts->digit[i]) << i;
    atomicAdd(totals + threadIdx.x % WARP, sum);
}

template <int dimensions, bool disordered, int height>
static __global__ void __launch_bounds__(THREADS)
    count_spins(const __grid_constant__ ising_state seen, uint32_t warps_per_group)
{
    const ising_state state = ising_live(&seen);
    uint32_t warp = blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP;
    uint32_t group = warp / warps_per_group, sites = state.shape.sites;
    uint32_t strip = warp % warps_per_group * WARP + threadIdx.x % WARP;
    if (group >= state.groups)
        return;
    uint32_t partner = group + (state.groups + 1) / 2;
    const word *lattice = state.spins + (size_t)group * sites;
    strip_counts counts = {};
    if (strip < state.shape.strips)
        count_strip({dimensions, disordered, height}, state.shape, state.segments, strip, lattice,
                    partner < state.groups ? state.spins + (size_t)partner * sites : lattice,
                    &counts);
    add_over_warp(&counts.broken, state.broken + group * ISING_GROUP);
    add_over_warp(&counts.down, state.down + group * ISING_GROUP);
    if (partner < state.groups)
        add_over_warp(&counts.unlike, state.unlike + group * ISING_GROUP);
}

#define KERNELS(...)                                                                               \
    {{sweep_resident<__VA_ARGS__, false>, sweep_resident<__VA_ARGS__, true>},                      \
     sweep_in_place<__VA_ARGS__>,                                                                  \
     count_spins<__VA_ARGS__>},
static const struct {
    void (*resident[2])(sweep_job, uint32_t, uint32_t, uint32_t);
    void (*in_place)(sweep_job, uint32_t, uint32_t);
    void (*count)(ising_state, uint32_t);
} kernels[] = {FOR_EACH_STRIP_KIND(KERNELS)};

static double share_in_use(uint64_t count, uint32_t unit)
{
    return (double)count / (double)(unit * lq_ising_ceil_div(count, unit));
}

/* Small lattices share a block until its warps are nearly full and a layer spans the banks, or less
 * if that spreads a small population much better over the card. */
static uint32_t choose_sharing(ising_shape shape, uint32_t groups, uint32_t multiprocessors)
{
    uint32_t best = 0;
    double best_use = 0;
    for (uint32_t sharing = 0;; sharing++) {
        double lanes = share_in_use((uint64_t)shape.strips << sharing, WARP);
        double use =
            lanes * share_in_use(lq_ising_ceil_div(groups, 1u << sharing), multiprocessors);
        if (use > 0.9 * best_use) {
            best = sharing;
            best_use = use;
        }
        if (shape.layer << sharing >= WARP - 2 && lanes >= 0.875)
            return best;
    }
}

/* The blocks of a multiprocessor have about BUSY_THREADS between them: passes of equal size where
 * that is fewer than their strips, and several teams where it is far more. */
static dim3 choose_threads(uint32_t strips, uint32_t blocks_per_multiprocessor)
{
    uint32_t share = min(BUSY_THREADS / blocks_per_multiprocessor / WARP * WARP, MAX_THREADS);
    uint64_t passes = lq_ising_ceil_div(strips, max(share, THREADS));
    uint32_t team = WARP * lq_ising_ceil_div(strips, passes * WARP);
    return dim3(team, passes > 1 ? 1 : min(max(share * 3 / 4 / team, 1u), MAX_TEAMS));
}

static void launch_in_place(int kind, const sweep_job *job, uint32_t sweeps)
{
    uint32_t groups = job->state.capacity / ISING_GROUP;
    for (uint32_t first = 0; first < groups; first += MAX_GRID_ROWS) {
        dim3 grid(lq_ising_ceil_div(job->state.shape.strips, THREADS),
                  min(groups - first, MAX_GRID_ROWS));
        for (uint32_t half_sweep = 0; half_sweep < 2 * sweeps; half_sweep++)
            kernels[kind].in_place<<<grid, THREADS>>>(*job, half_sweep, first);
    }
}

lq_error lq_ising_gpu_sweep(const ising_state *state, const ising_acceptance *table, uint64_t key,
                            uint32_t sweeps)
{
    ising_shape shape = state->shape;
    sweep_job job = {*state, key, *table};
    int kind = kind_number(state);
    static uint32_t room = lq_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    static uint32_t multiprocessors = lq_cuda_attribute(cudaDevAttrMultiProcessorCount);
    uint32_t sharing = choose_sharing(shape, state->groups, multiprocessors);
    uint32_t pitch = WARP * lq_ising_ceil_div(shape.sites, WARP) + (WARP >> sharing);
    uint32_t blocks = lq_ising_ceil_div(state->groups, 1u << sharing);
    uint64_t size = (pitch * sizeof(word)) << sharing;
    uint32_t together = min((uint32_t)lq_ising_ceil_div(blocks, multiprocessors),
                            max((uint32_t)(room * 7 / 8 / size), 1u));
    dim3 threads = choose_threads(shape.strips << sharing, together);
    size += threads.x * threads.y * ISING_ROWS * sizeof(word);

    bool too_few_blocks = 2 * blocks < multiprocessors && shape.strips > MAX_THREADS;
    if (size > room || too_few_blocks) {
        launch_in_place(kind, &job, sweeps);
    } else {
        auto resident = kernels[kind].resident[threads.y > 1];
        if (size > DEFAULT_SHARED_SIZE)
            cudaFuncSetAttribute(resident, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)room);
        resident<<<lq_ising_ceil_div(state->capacity, ISING_GROUP << sharing), threads, size>>>(
            job, sweeps, sharing, pitch);
    }
    return lq_cuda_error(cudaGetLastError());
}

lq_error lq_ising_gpu_count_spins(const ising_state *state)
{
    uint32_t warps_per_group = lq_ising_ceil_div(state->shape.strips, WARP);
    uint32_t blocks = lq_ising_ceil_div((uint64_t)state->capacity / ISING_GROUP * warps_per_group,
                                        THREADS / WARP);
    kernels[kind_number(state)].count<<<blocks, THREADS>>>(*state, warps_per_group);
    return lq_cuda_error(cudaGetLastError());
}
