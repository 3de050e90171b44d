/* Launchers of kernels/ising/replica.h. */
#include "device/cuda.h"
#include "ising/backend.h"
#include "kernels/ising/replica.h"

enum { WARP = 32, THREADS = 256, WORDS_PER_THREAD = 4 };

#define STATE const __grid_constant__ ising_state state

static uint32_t blocks_for(uint64_t threads)
{
    return lq_ising_ceil_div(threads, THREADS);
}

LQ_INLINE uint64_t thread_number(void)
{
    return (uint64_t)blockIdx.x * THREADS + threadIdx.x;
}

static __global__ void randomize_words(STATE, uint64_t key, uint64_t fours)
{
    if (thread_number() < fours)
        randomize_four_words(&state, key, thread_number());
}

static lq_error randomize(const ising_state *state, uint64_t key)
{
    uint64_t fours = (uint64_t)state->groups * state->shape.sites / 4;
    randomize_words<<<blocks_for(fours), THREADS>>>(*state, key, fours);
    return lq_cuda_error(cudaGetLastError());
}

/* The running sum of copies is taken over up to THREADS stretches, whose totals wait in `work`. */
static uint64_t work_size(ising_shape, uint32_t)
{
    return THREADS * sizeof(uint32_t);
}

/* The sum over this thread and those before it in the block. */
LQ_INLINE uint32_t running_sum(uint32_t value, uint32_t *total)
{
    __shared__ uint32_t of_warp[THREADS / WARP];
    for (uint32_t step = 1; step < WARP; step *= 2) {
        uint32_t earlier = __shfl_up_sync(~0u, value, step);
        value += threadIdx.x % WARP >= step ? earlier : 0;
    }
    __syncthreads();
    if (threadIdx.x % WARP == WARP - 1)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    *total = 0;
    for (uint32_t warp = 0; warp < THREADS / WARP; warp++) {
        value += warp < threadIdx.x / WARP ? of_warp[warp] : 0;
        *total += of_warp[warp];
    }
    return value;
}

static __global__ void draw_copy_counts(STATE, uint64_t key, uint32_t stretch)
{
    uint32_t first = blockIdx.x * stretch, copies = 0, total;
    for (uint32_t four = first / 4 + threadIdx.x; four < (first + stretch) / 4; four += THREADS)
        copies += draw_four_copy_counts(&state, key, four);
    running_sum(copies, &total);
    if (threadIdx.x == 0)
        ((uint32_t *)state.work)[blockIdx.x] = total;
}

static __global__ void find_parents(STATE, uint32_t stretch)
{
    uint32_t first = blockIdx.x * stretch, before, total;
    running_sum(threadIdx.x < blockIdx.x ? ((uint32_t *)state.work)[threadIdx.x] : 0, &before);
    for (uint32_t replica = first + threadIdx.x; replica < first + stretch; replica += THREADS) {
        uint32_t copies = replica < state.size ? state.copies[replica] : 0;
        uint32_t end = before + running_sum(copies, &total);
        if (replica < state.size)
            place_copies(&state, replica, end - copies, end);
        before += total;
    }
}

static __global__ void copy_spins(const __grid_constant__ ising_state seen,
                                  uint32_t warps_per_group)
{
    const ising_state state = ising_live(&seen);
    uint32_t warp = thread_number() / WARP, lane = threadIdx.x % WARP;
    uint32_t group = warp / warps_per_group;
    uint32_t site = (warp % warps_per_group * WARP + lane) * WORDS_PER_THREAD;
    uint32_t ends = __ballot_sync(~0u, ends_run(&state, group * ISING_GROUP + lane));
    if (!ends || site >= state.shape.sites)
        return;
    uint4 words = {};
    for (uint32_t first = 0; ends; ends &= ends - 1) {
        uint32_t last = __ffs(ends) - 1;
        bit_run run = find_run(&state, group, first, last);
        uint4 old = *(const uint4 *)(run.source + site);
        words = {words.x | move_run(run, old.x), words.y | move_run(run, old.y),
                 words.z | move_run(run, old.z), words.w | move_run(run, old.w)};
        first = last + 1;
    }
    *(uint4 *)(state.next_spins + (size_t)group * state.shape.sites + site) = words;
}

static lq_error resample(const ising_state *state, uint64_t key)
{
    uint32_t stretch = THREADS * lq_ising_ceil_div(state->size, THREADS * THREADS);
    uint32_t blocks = lq_ising_ceil_div(state->size, stretch);
    uint32_t warps_per_group = lq_ising_ceil_div(state->shape.sites, WARP * WORDS_PER_THREAD);
    uint64_t warps = (uint64_t)state->capacity / ISING_GROUP * warps_per_group;
    draw_copy_counts<<<blocks, THREADS>>>(*state, key, stretch);
    find_parents<<<blocks, THREADS>>>(*state, stretch);
    copy_spins<<<blocks_for(warps * WARP), THREADS>>>(*state, warps_per_group);
    return lq_cuda_error(cudaGetLastError());
}

/* Cold replicas crowd into a few bins, so a warp adds once to each. */
LQ_INLINE void count_in(uint32_t *histogram, uint32_t bin)
{
    uint32_t alike = __match_any_sync(__activemask(), bin);
    if (threadIdx.x % WARP == __ffs(alike) - 1)
        atomicAdd(histogram + bin, __popc(alike));
}

LQ_INLINE void add_over_warp(uint64_t *total, unsigned long long value)
{
    for (int step = WARP / 2; step; step /= 2)
        value += __shfl_xor_sync(~0u, value, step);
    if (threadIdx.x % WARP == 0 && value)
        atomicAdd((unsigned long long *)total, value);
}

static __global__ void count_replicas(const __grid_constant__ ising_state seen)
{
    const ising_state state = ising_live(&seen);
    uint32_t replica = thread_number();
    ising_families families = {};
    if (replica < state.size) {
        count_in(state.census.levels, state.broken[replica] / 2);
        count_in(state.census.magnetizations, spin_sum_bin(state.shape, state.down[replica]));
        if (has_unrelated_partner(&state, replica))
            count_in(state.census.overlaps, spin_sum_bin(state.shape, state.unlike[replica]));
        count_family(&state, replica, &families);
    }
    add_over_warp(&state.census.families->count, families.count);
    add_over_warp(&state.census.families->squares, families.squares);
    add_over_warp(&state.census.families->entropy, families.entropy);
}

static lq_error take_census(const ising_state *state)
{
    count_replicas<<<blocks_for(state->capacity), THREADS>>>(*state);
    return lq_cuda_error(cudaGetLastError());
}

const lq_ising_backend lq_ising_gpu = {
    work_size, randomize, resample, lq_ising_gpu_sweep, lq_ising_gpu_count_spins, take_census,
};
