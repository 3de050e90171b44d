/* What the host and the kernels of population annealing share.
 *
 * Bit b of a word is one spin of replica 32 g + b, set for -1. A group g is `sites` words: the
 * sites with an even sum of coordinates (colour 0), then the others, each with x fastest. */
#ifndef LQ_KERNELS_ISING_STATE_H
#define LQ_KERNELS_ISING_STATE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ISING_GROUP = 32,  /* replicas in a word */
    ISING_ROWS = 8,    /* sites in a strip */
    ISING_CLASSES = 3, /* of flips that cost energy: 4, 8 and, in three dimensions, 12 */
    ISING_MAX_PLANES = 12,
    ISING_MAX_DARTS = 124,
    ISING_ENTROPY_SCALE = 1 << 26,
};

typedef struct {
    uint32_t dimensions, length, sites;
    uint32_t layer;            /* the sites of one colour that share their last coordinate */
    uint32_t height;           /* of a segment: ISING_ROWS if that divides the length, else 2 */
    uint32_t segments, strips; /* of one colour */
} ising_shape;

/* A site's neighbours. FACING has the same place in the other colour; SIDE is opposite it in x.
 * BELOW and ABOVE lie along the last axis, FRONT and BACK along y in three dimensions. */
enum { ISING_FACING, ISING_SIDE, ISING_BELOW, ISING_ABOVE, ISING_FRONT, ISING_BACK };

/* Sites of one colour at one place in consecutive layers. The unit of work is a strip, which has
 * ISING_ROWS sites: segment n is in strip n % strips. */
typedef struct __attribute__((aligned(16))) {
    uint32_t first;         /* within the colour */
    int16_t side[2];        /* from FACING to SIDE, in even and in odd rows */
    uint64_t negative : 48; /* bit height * n + row: the coupling to neighbour n is -1 */
    uint64_t wraps : 16;    /* bit n: the way to neighbour n crosses the boundary */
} ising_segment;

/* How flips are accepted at one temperature; see kernels/ising/acceptance.h. */
typedef struct {
    uint32_t planes;
    uint32_t invert[ISING_CLASSES];                         /* all ones or zero */
    uint32_t digit[ISING_MAX_PLANES][ISING_CLASSES];        /* likewise; least significant first */
    uint32_t more_than[ISING_CLASSES][ISING_MAX_DARTS + 4]; /* 2^32 P(darts > n), ending in zeros */
} ising_acceptance;

/* With n the size of a family. Integers, so that the order of summing does not matter. */
typedef struct {
    uint64_t count, squares; /* sums of 1 and of n^2 */
    uint64_t entropy;        /* the sum of n ln n, times ISING_ENTROPY_SCALE */
} ising_families;

/* The histograms count replicas by half their broken bonds, rounded down, and by |M| / 2, and pairs
 * from different families by |Q| / 2, where Q is the sum of products of their spins. */
typedef struct {
    ising_families *families;
    uint32_t *levels, *magnetizations, *overlaps;
} ising_census;

/* A population. All pointers are to the memory of its device. */
typedef struct {
    ising_shape shape;
    const ising_segment *segments; /* those of colour 0, then those of colour 1 */
    bool disordered;               /* some coupling is -1 */
    uint32_t capacity;
    uint32_t size, groups;    /* as the host last saw them */
    uint32_t *live_size;      /* set by resampling, which the host does not wait for */
    uint32_t *spins, *family; /* families ascend */

    /* Per replica: broken bonds, spins that are -1, and spins unlike those of its partner, which
     * is as far away as can be: (groups + 1) / 2 groups further on. */
    uint32_t *broken, *down, *unlike;
    ising_census census;

    uint64_t *mean_copies; /* per level, times 2^32 */
    uint32_t *copies;      /* per replica: their number, for a running sum */
    uint32_t *parent, *next_spins, *next_family;
    void *work;
    uint64_t work_size;
} ising_state;

#endif
