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

/* Unlike __syncthreads, this barrier may be reached from different places in the code. */
LQ_INLINE void wait_turns(uint32_t turns)
{
    LQ_ROLLED
    for (; turns > 0; turns--)
        asm volatile("barrier.sync 1;" ::: "memory");
}

/* Random numbers do not depend on the spins, so the teams of a block draw for consecutive half
 * sweeps at once, and then take turns. Idle threads draw too, since a warp votes on its darts. */
LQ_INLINE void visit_strip(strip_kind kind, const sweep_job *job, uint32_t teams,
                           uint32_t half_sweep, uint32_t group, uint32_t strip, bool idle,
                           word *board, word *lattice)
{
    strip_stream stream = {job->key, half_sweep, group * job->state.shape.strips + strip};
    word accept[ISING_CLASSES][ISING_ROWS];
    draw_acceptances(&job->table, kind.dimensions, stream, board, accept);
    wait_turns(teams > 1 ? threadIdx.y : 0);
    if (!idle)
        update_strip(kind, job->state.shape, job->state.segments, half_sweep % 2, strip, accept,
                     lattice);
    wait_turns(teams > 1 ? teams - 1 - threadIdx.y : 0);
}

/* A block keeps 2^sharing groups in shared memory, `pitch` words apart, through all the sweeps.
 * If it has several teams, along y, each has a thread for every strip. */
template <int dimensions, bool disordered, int height>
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
    uint32_t count = min(1u << sharing, groups - first);
    uint32_t sites = job.state.shape.sites, member = threadIdx.x & ((1u << sharing) - 1);
    word *home = job.state.spins + (size_t)first * sites;

    for (uint32_t i = 0; i < count; i++)
        for (uint32_t site = thread; site < sites; site += threads)
            lattices[i * pitch + site] = home[i * sites + site];
    __syncthreads();
    for (uint32_t start = 0; start < 2 * sweeps; start += blockDim.y) {
        uint32_t half_sweep = start + threadIdx.y;
        for (uint32_t done = 0; done < job.state.shape.strips; done += blockDim.x >> sharing) {
            uint32_t strip = done + (threadIdx.x >> sharing);
            bool idle =
                strip >= job.state.shape.strips || member >= count || half_sweep >= 2 * sweeps;
            visit_strip({dimensions, disordered, height}, &job, blockDim.y, half_sweep,
                        first + member, strip, idle, board, lattices + member * pitch);
        }
        __syncthreads();
    }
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
    visit_strip({dimensions, disordered, height}, &job, 1, half_sweep, group, strip,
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
    {sweep_resident<__VA_ARGS__>, sweep_in_place<__VA_ARGS__>, count_spins<__VA_ARGS__>},
static const struct {
    void (*resident)(sweep_job, uint32_t, uint32_t, uint32_t);
    void (*in_place)(sweep_job, uint32_t, uint32_t);
    void (*count)(ising_state, uint32_t);
} kernels[] = {FOR_EACH_STRIP_KIND(KERNELS)};

/* Small lattices share a block until its warps are nearly full and a layer spans the banks. */
static uint32_t choose_sharing(ising_shape shape)
{
    uint32_t sharing = 0;
    for (;; sharing++) {
        uint64_t strips = (uint64_t)shape.strips << sharing;
        if (shape.layer << sharing >= WARP - 2 &&
            8 * strips >= 7 * WARP * lq_ising_ceil_div(strips, WARP))
            return sharing;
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
    uint32_t sharing = choose_sharing(shape);
    uint32_t pitch = WARP * lq_ising_ceil_div(shape.sites, WARP) + (WARP >> sharing);
    uint32_t blocks = lq_ising_ceil_div(state->groups, 1u << sharing);
    uint64_t size = (pitch * sizeof(word)) << sharing;
    static uint32_t room = lq_cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    static uint32_t multiprocessors = lq_cuda_attribute(cudaDevAttrMultiProcessorCount);
    uint32_t together = min((uint32_t)lq_ising_ceil_div(blocks, multiprocessors),
                            max((uint32_t)(room * 7 / 8 / size), 1u));
    dim3 threads = choose_threads(shape.strips << sharing, together);
    size += threads.x * threads.y * ISING_ROWS * sizeof(word);

    bool too_few_blocks = 2 * blocks < multiprocessors && shape.strips > MAX_THREADS;
    if (size > room || too_few_blocks) {
        launch_in_place(kind, &job, sweeps);
    } else {
        if (size > DEFAULT_SHARED_SIZE)
            cudaFuncSetAttribute(kernels[kind].resident,
                                 cudaFuncAttributeMaxDynamicSharedMemorySize, (int)room);
        kernels[kind]
            .resident<<<lq_ising_ceil_div(state->capacity, ISING_GROUP << sharing), threads,
                        size>>>(job, sweeps, sharing, pitch);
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
