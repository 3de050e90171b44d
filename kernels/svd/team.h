/* The threads that share one matrix. A team is made of groups, and a group works on one column or
 * pair at a time. On a GPU a group is part of a warp, and the team is a block or the whole grid. On
 * a CPU a group is one thread with its SIMD lanes. */
#ifndef LQ_KERNELS_SVD_TEAM_H
#define LQ_KERNELS_SVD_TEAM_H

#include "kernels/svd/scalar.h"

#ifdef __CUDACC__
#include "device/cuda.h"

#include <cooperative_groups.h>
#else
#include <omp.h>
#endif

typedef struct {
    int member, members; /* this thread within its group */
    int group, groups;
    int tile; /* columns that a group keeps in its cache */
    unsigned mask;
    bool whole_grid;
} team;

/* The indices below `count` that fall to this group, or to this thread of a group. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define GROUP_LOOP(t, i, count) for (int i = (t).group; i < (count); i += (t).groups)
#define MEMBER_LOOP(t, i, count) for (int i = (t).member; i < (count); i += (t).members)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __CUDACC__
LQ_INLINE team gpu_team(int members, bool whole_grid)
{
    unsigned thread = threadIdx.x + (whole_grid ? blockIdx.x * blockDim.x : 0);
    unsigned threads = blockDim.x * (whole_grid ? gridDim.x : 1);
    unsigned mask = ~0u >> (32 - members) << (threadIdx.x % 32 / members * members);
    return team{
        (int)(thread % members),    members,   (int)(thread / members), (int)(threads / members), 1,
        members == 32 ? ~0u : mask, whole_grid};
}

LQ_INLINE void wait_for_team(team t)
{
    if (t.whole_grid)
        cooperative_groups::this_grid().sync();
    else
        __syncthreads();
}

#define wait_for_group(t) __syncwarp((t).mask)
#define from_partner(t, value, distance) __shfl_xor_sync((t).mask, value, distance)
#define publish(place, value) atomicExch(place, value)
#define GROUP_SPAN(t) (t).members
#else
LQ_INLINE team cpu_team(int thread, int threads, int tile)
{
    return (team){.members = 1, .group = thread, .groups = threads, .tile = tile};
}

LQ_INLINE void wait_for_team(team t)
{
    if (t.groups > 1) {
#pragma omp barrier
    }
}

LQ_INLINE real from_partner(team t, real value, int distance)
{
    (void)t;
    (void)distance;
    real swapped = value;
    LQ_UNROLL
    for (int lane = 0; lane < WIDTH; lane++)
        LANE(swapped, lane) = LANE(value, lane ^ distance);
    return swapped;
}

#define wait_for_group(t) (void)(t)
#define publish(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define GROUP_SPAN(t) WIDTH
#endif

/* Every lane and member gets the same bits. */
LQ_INLINE number group_sum(team t, number x)
{
    LQ_UNROLL
    for (int distance = 1; distance < GROUP_SPAN(t); distance *= 2) {
        number other;
        HIGH(other) = from_partner(t, HIGH(x), distance);
#if SVD_EXTENDED
        other.low = from_partner(t, x.low, distance);
#endif
        x = plus(x, other);
    }
    return x;
}

typedef struct {
    double size;
    int place;
} peak;

LQ_INLINE peak higher(peak a, double size, int place)
{
    if (size > a.size || (size == a.size && place < a.place)) {
        a.size = size;
        a.place = place;
    }
    return a;
}

/* The highest of the members' peaks, and the first among equals. */
LQ_INLINE peak group_peak(team t, peak best)
{
    (void)t;
#ifdef __CUDACC__
    LQ_UNROLL
    for (int distance = 1; distance < t.members; distance *= 2)
        best = higher(best, from_partner(t, best.size, distance),
                      from_partner(t, best.place, distance));
#endif
    return best;
}

#endif
