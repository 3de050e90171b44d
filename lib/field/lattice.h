/* A lattice laid out for a device. Kernels see it only through the back ends' `site`.
 *
 * Fields hold the even sites, then the odd ones, in tiles; within a tile the site runs fastest.
 * On a GPU a tile is 32 consecutive sites of one parity, a warp. On a CPU it is 8 sites that are
 * half a lattice apart, so that the neighbours of a tile are exactly one other tile, with its
 * lanes permuted, whatever the extents. share/doc/architecture.md has the construction. */
#ifndef LQ_FIELD_LATTICE_H
#define LQ_FIELD_LATTICE_H

#include "core/precision.h"
#include "device/device.h"
#include "field/extents.h"

enum {
    LQ_CPU_TILE = 8,
    LQ_GPU_TILE = 32,
    LQ_GROUP = 128,  /* sites that are summed together, and on a GPU launched together */
    LQ_MAX_SUMS = 12 /* sums that one kernel may form */
};

/* The sites that a kernel runs on. A kernel that sums takes one of the last two. */
typedef enum { LQ_EVEN, LQ_ODD, LQ_ALL_SITES, LQ_FIRST_SLICE } lq_sites;

/* A site has the colour (weights . x) mod colours. That is periodic, and every colour occurs. */
typedef struct {
    uint32_t colours, weights[LQ_DIRECTIONS];
} lq_colouring;

/* A star is the eight links that meet at an even site. Those of one colour share no plaquette: it
 * is (y + t) mod 2 + 2 ((z + t) mod 2). A CPU's tile has one colour if all extents are multiples
 * of 4. */
enum { LQ_STAR_COLOURS = 4 };

typedef struct {
    /* [mu][0 ahead, 1 behind]: 8 * tile + k, where lane l finds its neighbour in lane l ^ k */
    uint32_t neighbour[LQ_DIRECTIONS][2];
    uint16_t origin[LQ_DIRECTIONS]; /* the coordinates of lane 0 */
} lq_cpu_tile;

typedef struct {
    lq_device device;
    lq_extents extents;
    uint32_t stride[LQ_DIRECTIONS]; /* of the canonical site number */
    uint32_t half_volume;
    uint32_t tiles; /* per parity */

    uint32_t slices;      /* time slices that tiles start in: on a CPU, maybe only the first half */
    uint32_t groups;      /* per slice */
    uint32_t partials;    /* per slice: one for each group, but a GPU adds its groups up itself */
    double *partial_sums; /* [t][partial][LQ_MAX_SUMS], on the host, where a card writes too */
    double *device_group_sums;
    bool defers_sums; /* a kernel returns before its sums are there: see lq_lattice_await_sums */

    lq_cpu_tile *cpu_tiles;
    uint32_t lane_shift[LQ_DIRECTIONS][LQ_CPU_TILE]; /* CPU: from lane 0 to each lane */
    uint64_t reciprocal[LQ_DIRECTIONS];              /* GPU: 2^64 / length, rounded up */
    uint32_t warps_per_plane; /* GPU: on one parity of an xy plane. A batch has sums for each */
} lq_lattice;

LQ_CHECKED lq_error lq_lattice_create(lq_device device, lq_extents extents, lq_lattice **lattice);
void lq_lattice_free(lq_lattice *lattice);

/* The CPU threads for a pass over so many tiles: one, or a team whose size follows from the lattice
 * alone, since OpenMP ends the threads that a smaller team leaves out. */
int lq_lattice_threads(const lq_lattice *lattice, uint64_t tiles);

/* After a kernel on a lattice that defers its sums. Others may have been launched since, if they
 * form no sums, and keep a card busy while the host works. */
LQ_CHECKED lq_error lq_lattice_await_sums(const lq_lattice *lattice);

/* The one reduction: finishes sum number `which` of the latest kernel, over the time slices from
 * `first` to `end` - 1, in a fixed order and in extended precision. */
double lq_sum_over_slices(const lq_lattice *lattice, int which, uint32_t first, uint32_t end);

/* Over the whole lattice. Maxima are numbered on from the sums. */
double lq_lattice_sum(const lq_lattice *lattice, int which);
double lq_lattice_maximum(const lq_lattice *lattice, int which);

/* Room for `reals` numbers on each site, in the lattice's layout. */
size_t lq_lattice_size(const lq_lattice *lattice, lq_precision precision, int reals);
LQ_CHECKED lq_error lq_lattice_allocate(const lq_lattice *lattice, lq_precision precision,
                                        int reals, const char *purpose, void **field);

#endif
