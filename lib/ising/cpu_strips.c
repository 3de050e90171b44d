/* Drives kernels/ising/strip.h on the CPU. A thread takes a bundle of LQ_LANES groups, one in each
 * lane of its vectors, through all the sweeps. */
#if defined __AVX512F__
#define LQ_LANES 16
#elif defined __AVX2__
#define LQ_LANES 8
#else
#define LQ_LANES 4
#endif

#include "ising/backend.h"
#include "kernels/ising/strip.h"

#include <omp.h>
#include <stddef.h>

enum { COUNT_DIGITS = 32, STRIPS_PER_SHARER = 256, CACHED_SITES = 256 };

static int threads_for(uint64_t groups)
{
    uint64_t bundles = lq_ising_ceil_div(groups, LQ_LANES), most = omp_get_max_threads();
    return (int)(bundles == 0 ? 1 : bundles < most ? bundles : most);
}

/* Each thread has room for a bundle and its partners. */
uint64_t lq_ising_cpu_work_size(ising_shape shape, uint32_t capacity)
{
    return 2 * sizeof(word) * shape.sites * threads_for(lq_ising_ceil_div(capacity, ISING_GROUP));
}

static word *own_room(const ising_state *state)
{
    return (word *)state->work + 2 * (size_t)state->shape.sites * omp_get_thread_num();
}

static int threads_with_room(const ising_state *state)
{
    uint64_t room = state->work_size / (2 * sizeof(word) * state->shape.sites);
    int threads = threads_for(state->groups);
    return room < (uint64_t)threads ? (int)room : threads;
}

/* Of a lattice, for one of several threads. */
typedef struct {
    uint32_t first, end;
} portion;

static portion portion_of(uint32_t count, int part, int parts)
{
    return (portion){(uint64_t)count * part / parts, (uint64_t)count * (part + 1) / parts};
}

static portion all_sites(const ising_state *state)
{
    return (portion){0, state->shape.sites};
}

/* Lanes past the last group repeat it. */
static void load_bundle(const ising_state *state, uint32_t first, portion sites, word *bundle)
{
    const uint32_t *groups[LQ_LANES];
    for (uint32_t lane = 0; lane < LQ_LANES; lane++)
        groups[lane] =
            state->spins + (size_t)state->shape.sites *
                               (first + lane < state->groups ? first + lane : state->groups - 1);
    for (size_t site = sites.first; site < sites.end; site++) {
        word spins;
        LQ_UNROLL
        for (int lane = 0; lane < LQ_LANES; lane++)
            spins[lane] = groups[lane][site];
        bundle[site] = spins;
    }
}

/* A few sites at a time, which stay in the cache from lane to lane. */
static void store_bundle(const ising_state *state, uint32_t first, portion sites,
                         const word *bundle)
{
    for (size_t start = sites.first; start < sites.end; start += CACHED_SITES)
        for (uint32_t lane = 0; lane < LQ_LANES && first + lane < state->groups; lane++) {
            uint32_t *group = state->spins + (size_t)state->shape.sites * (first + lane);
            size_t end = sites.end - start < CACHED_SITES ? sites.end : start + CACHED_SITES;
            for (size_t site = start; site < end; site++)
                group[site] = bundle[site][lane];
        }
}

typedef struct {
    const ising_state *state;
    const ising_acceptance *table;
    uint64_t key;
    uint32_t first_group;
    word *bundle;
} sweep_job;

/* The strips from `first` to before `end`. */
LQ_INLINE void sweep_strips(strip_kind kind, sweep_job job, uint32_t half_sweep, uint32_t first,
                            uint32_t end)
{
    ising_shape shape = job.state->shape;
    const ising_segment *segments = job.state->segments;
    strip_stream stream = {job.key, half_sweep, splat_word(first)};
    for (uint32_t lane = 0; lane < LQ_LANES; lane++)
        stream.strip[lane] += (job.first_group + lane) * shape.strips;
    for (uint32_t strip = first; strip < end; strip++, stream.strip += 1) {
        word board[ISING_ROWS], accept[ISING_CLASSES][ISING_ROWS];
        draw_acceptances(job.table, kind.dimensions, stream, board, accept);
        update_strip(kind, shape, segments, half_sweep % 2, strip, accept, job.bundle);
    }
}

#define DEFINE_INSTANCES(d, disordered, height)                                                    \
    static void sweep_##d##disordered##height(const sweep_job *job, uint32_t half_sweep,           \
                                              uint32_t first, uint32_t end)                        \
    {                                                                                              \
        sweep_strips((strip_kind){d, disordered, height}, *job, half_sweep, first, end);           \
    }                                                                                              \
    static void count_##d##disordered##height(const ising_state *state, uint32_t strip,            \
                                              const word *bundle, strip_counts *counts)            \
    {                                                                                              \
        strip_counts sums = {0};                                                                   \
        count_strip((strip_kind){d, disordered, height}, state->shape, state->segments, strip,     \
                    bundle, bundle + state->shape.sites, &sums);                                   \
        *counts = sums;                                                                            \
    }
FOR_EACH_STRIP_KIND(DEFINE_INSTANCES)

#define LIST_INSTANCES(d, disordered, height)                                                      \
    {sweep_##d##disordered##height, count_##d##disordered##height},
static const struct {
    void (*sweep)(const sweep_job *, uint32_t, uint32_t, uint32_t);
    void (*count)(const ising_state *, uint32_t, const word *, strip_counts *);
} instances[] = {FOR_EACH_STRIP_KIND(LIST_INSTANCES)};

static void wait_for_sharers(int sharers)
{
    if (sharers > 1) {
#pragma omp barrier
    }
}

/* As one of the threads that share the bundle, which are all of the team if there are several. */
static void sweep_bundle(const sweep_job *job, uint32_t sweeps, int sharer, int sharers)
{
    const ising_state *state = job->state;
    portion sites = portion_of(state->shape.sites, sharer, sharers);
    portion strips = portion_of(state->shape.strips, sharer, sharers);
    load_bundle(state, job->first_group, sites, job->bundle);
    wait_for_sharers(sharers);
    for (uint32_t half_sweep = 0; half_sweep < 2 * sweeps; half_sweep++) {
        instances[kind_number(state)].sweep(job, half_sweep, strips.first, strips.end);
        wait_for_sharers(sharers);
    }
    store_bundle(state, job->first_group, sites, job->bundle);
}

/* Where bundles are too few for the threads and the lattice is large, the threads share each. */
lq_error lq_ising_cpu_sweep(const ising_state *seen, const ising_acceptance *table, uint64_t key,
                            uint32_t sweeps)
{
    const ising_state live = ising_live(seen), *state = &live;
    int threads = threads_with_room(state),
        sharers = (int)(state->shape.strips / STRIPS_PER_SHARER);
    sharers = sharers < omp_get_max_threads() ? sharers : omp_get_max_threads();
    if (sharers >= 2 * threads) {
#pragma omp parallel num_threads(sharers)
        for (uint32_t first = 0; first < state->groups; first += LQ_LANES)
            sweep_bundle(&(sweep_job){state, table, key, first, state->work}, sweeps,
                         omp_get_thread_num(), omp_get_num_threads());
    } else {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (uint32_t first = 0; first < state->groups; first += LQ_LANES)
            sweep_bundle(&(sweep_job){state, table, key, first, own_room(state)}, sweeps, 0, 1);
    }
    return NULL;
}

static void add_tally(word *total, int digits, const tally *part)
{
    word carry = splat_word(0);
    for (int i = 0; i < digits; i++) {
        word old = total[i], addend = i < TALLY_DIGITS ? part->digit[i] : splat_word(0);
        total[i] = old ^ addend ^ carry;
        carry = majority(old, addend, carry);
    }
}

static void store_counts(const ising_state *state, uint32_t first, const word *total, int digits,
                         uint32_t *counts)
{
    for (uint32_t bit = 0; bit < ISING_GROUP; bit++) {
        word count = splat_word(0);
        for (int i = 0; i < digits; i++)
            count |= (total[i] >> bit & 1) << i;
        for (uint32_t lane = 0; lane < LQ_LANES && first + lane < state->groups; lane++)
            counts[(first + lane) * ISING_GROUP + bit] = count[lane];
    }
}

lq_error lq_ising_cpu_count_spins(const ising_state *seen)
{
    const ising_state live = ising_live(seen), *state = &live;
    int digits = COUNT_DIGITS - __builtin_clz(state->shape.dimensions * state->shape.sites);
#pragma omp parallel for schedule(dynamic) num_threads(threads_with_room(state))
    for (uint32_t first = 0; first < state->groups; first += LQ_LANES) {
        word *bundle = own_room(state);
        word broken[COUNT_DIGITS] = {0}, down[COUNT_DIGITS] = {0}, unlike[COUNT_DIGITS] = {0};
        uint32_t partner = first + (state->groups + 1) / 2;
        load_bundle(state, first, all_sites(state), bundle);
        if (partner < state->groups)
            load_bundle(state, partner, all_sites(state), bundle + state->shape.sites);
        for (uint32_t strip = 0; strip < state->shape.strips; strip++) {
            strip_counts counts;
            instances[kind_number(state)].count(state, strip, bundle, &counts);
            add_tally(broken, digits, &counts.broken);
            add_tally(down, digits, &counts.down);
            add_tally(unlike, digits, &counts.unlike);
        }
        store_counts(state, first, broken, digits, state->broken);
        store_counts(state, first, down, digits, state->down);
        if (partner < state->groups)
            store_counts(state, first, unlike, digits, state->unlike);
    }
    return NULL;
}
