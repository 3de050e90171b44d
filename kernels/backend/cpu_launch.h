/* Runs a kernel over tiles with OpenMP. */
#ifndef LQ_KERNELS_BACKEND_CPU_LAUNCH_H
#define LQ_KERNELS_BACKEND_CPU_LAUNCH_H

#include "kernels/backend/cpu_site.h"

#define PRAGMA(text) _Pragma(#text)
#define SPREAD_OVER_THREADS(lattice, tiles)                                                        \
    PRAGMA(omp parallel for schedule(static) num_threads(lq_lattice_threads(lattice, tiles)))

#define LQ_KERNEL(name) LAUNCHER_OF(name, name)
#define LQ_COLOUR_KERNEL(name) LAUNCHER_OF(name, name)

#define LQ_LINK_KERNEL(name)                                                                       \
    LQ_INLINE void name##_on_site(const lq_##name##_takes *arguments, site x)                      \
    {                                                                                              \
        LQ_ROLLED                                                                                  \
        for (int mu = 0; mu < LQ_DIRECTIONS; mu++)                                                 \
            name(arguments, x, mu);                                                                \
    }                                                                                              \
    LAUNCHER_OF(name, name##_on_site)

enum { LQ_BOARD_STRIDE = 1 };

#define LQ_STAR_KERNEL(name, first, second, reals)                                                 \
    LQ_INLINE void name##_on_site(const lq_##name##_takes *arguments, site x)                      \
    {                                                                                              \
        real board[reals];                                                                         \
        LQ_ROLLED                                                                                  \
        for (int arm = 0; arm < LQ_ARMS; arm++)                                                    \
            first(arguments, x, arm, board);                                                       \
        LQ_ROLLED                                                                                  \
        for (int arm = 0; arm < LQ_ARMS; arm++)                                                    \
            second(arguments, x, arm, board);                                                      \
    }                                                                                              \
    LAUNCHER_OF(name, name##_on_site)

LQ_INLINE int star_colour(site x)
{
    const uint16_t *c = tile_of(x)->origin;
    return (c[1] + c[LQ_TIME]) % 2 + (c[2] + c[LQ_TIME]) % 2 * 2;
}

#define LQ_STAR_UPDATE_KERNEL(name, first, then, kept, reals)                                      \
    LQ_INLINE void name##_on_site(const lq_##name##_takes *arguments, site x)                      \
    {                                                                                              \
        if (star_colour(x) != arguments->colour)                                                   \
            return;                                                                                \
        real board[reals];                                                                         \
        kept own[LQ_ARMS];                                                                         \
        LQ_ROLLED                                                                                  \
        for (int arm = 0; arm < LQ_ARMS; arm++)                                                    \
            first(arguments, x, arm, board);                                                       \
        LQ_ROLLED                                                                                  \
        for (int i = 0; i < LQ_DIRECTIONS * LQ_ARMS; i++)                                          \
            then(arguments, x, i % LQ_ARMS, i / LQ_ARMS, board, &own[i % LQ_ARMS]);                \
    }                                                                                              \
    LAUNCHER_OF(name, name##_on_site)

#define LAUNCHER_OF(name, on_site)                                                                 \
    lq_error LQ_LAUNCHER(name, cpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t first = sites == LQ_ODD ? lattice->tiles : 0;                                     \
        uint32_t end = sites == LQ_EVEN ? lattice->tiles : 2 * lattice->tiles;                     \
        SPREAD_OVER_THREADS(lattice, end - first)                                                  \
        for (uint32_t code = first * LQ_CPU_TILE; code < end * LQ_CPU_TILE; code += LQ_LANES)      \
            on_site(arguments, (site){lattice, code});                                             \
        return NULL;                                                                               \
    }                                                                                              \
    typedef int lq_##name##_defined

typedef double wide_real __attribute__((vector_size(LQ_LANES * sizeof(double))));

/* Up to LQ_GROUP sites of one parity whose tiles start in one time slice. */
typedef struct {
    uint32_t first_code, end_code, number;
    wide_real partial[REGISTERS_PER_TILE][LQ_MAX_SUMS];
} site_group;

LQ_INLINE site_group start_group(const lq_lattice *lattice, uint32_t task)
{
    uint32_t slice = task / lattice->groups, number = task % lattice->groups;
    uint32_t slice_size = lattice->half_volume / lattice->slices;
    uint32_t start = number % 2 * lattice->half_volume + slice * slice_size;
    uint32_t first = number / 2 * LQ_GROUP;
    uint32_t end = first + LQ_GROUP < slice_size ? first + LQ_GROUP : slice_size;
    return (site_group){.first_code = start + first, .end_code = start + end, .number = number};
}

LQ_INLINE void add_to_group(site_group *group, uint32_t code, const real *terms, int sums,
                            int count)
{
    wide_real *partial = group->partial[code / LQ_LANES % REGISTERS_PER_TILE];
    for (int i = 0; i < sums; i++)
        partial[i] += __builtin_convertvector(terms[i], wide_real);
    for (int i = sums; i < count; i++) {
        real largest = __builtin_convertvector(partial[i], real);
        largest = choose(terms[i] > largest, terms[i], largest);
        partial[i] = __builtin_convertvector(largest, wide_real);
    }
}

/* The lanes of a tile lie in one or two time slices, and each is credited to its own. */
LQ_INLINE void finish_group(const lq_lattice *lattice, const site_group *group, int sums, int count)
{
    double *totals[LQ_CPU_TILE];
    for (int lane = 0; lane < LQ_CPU_TILE; lane++) {
        site x = {lattice, group->first_code + lane / LQ_LANES * LQ_LANES};
        size_t t = coordinate(x, LQ_TIME)[lane % LQ_LANES];
        totals[lane] = lattice->partial_sums + (t * lattice->groups + group->number) * LQ_MAX_SUMS;
        for (int i = 0; i < count; i++)
            totals[lane][i] = 0;
    }
    for (int lane = 0; lane < LQ_CPU_TILE; lane++)
        for (int i = 0; i < count; i++) {
            double term = group->partial[lane / LQ_LANES][i][lane % LQ_LANES];
            totals[lane][i] = i < sums ? totals[lane][i] + term : fmax(totals[lane][i], term);
        }
}

#define LQ_REDUCING_KERNEL(name, sums, maxima)                                                     \
    lq_error LQ_LAUNCHER(name, cpu)(const lq_lattice *lattice, lq_sites sites,                     \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t tasks = (sites == LQ_FIRST_SLICE ? 1 : lattice->slices) * lattice->groups;        \
        SPREAD_OVER_THREADS(lattice, lattice->tiles)                                               \
        for (uint32_t task = 0; task < tasks; task++) {                                            \
            site_group group = start_group(lattice, task);                                         \
            for (uint32_t code = group.first_code; code < group.end_code; code += LQ_LANES) {      \
                real terms[(sums) + (maxima)];                                                     \
                name(arguments, (site){lattice, code}, terms);                                     \
                add_to_group(&group, code, terms, sums, (sums) + (maxima));                        \
            }                                                                                      \
            finish_group(lattice, &group, sums, (sums) + (maxima));                                \
        }                                                                                          \
        return NULL;                                                                               \
    }                                                                                              \
    _Static_assert((sums) + (maxima) <= LQ_MAX_SUMS, "too many sums")

#endif
