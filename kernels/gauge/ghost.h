/* Conjugate gradient on the Faddeev-Popov operator M, for several sources side by side. */
#ifndef LQ_KERNELS_GAUGE_GHOST_H
#define LQ_KERNELS_GAUGE_GHOST_H

#include "kernels/gauge/spectrum.h"

enum { LQ_GHOST_SOURCES = 4 };

/* The fields of one source: r, p and M p. */
enum { LQ_RESIDUAL, LQ_DIRECTION, LQ_IMAGE, LQ_GHOST_SLOTS };

/* cos(2 pi (n.x / L - quarters / 4)) in one of the eight components */
typedef struct {
    uint32_t n[LQ_DIRECTIONS];
    int quarters, generator;
} lq_plane_wave;

typedef struct {
    void *vectors;
    lq_wave_array waves; /* single precision */
    lq_plane_wave source;
    double factor;
} lq_ghost_arguments;

/* r = source, p = M p = 0 */
LQ_DECLARE_KERNEL(start_ghost, lq_ghost_arguments);

/* r -= factor M p, and waves = r */
LQ_DECLARE_KERNEL(lower_residual, lq_ghost_arguments);

/* p = waves + factor p */
LQ_DECLARE_KERNEL(turn_direction, lq_ghost_arguments);

typedef struct {
    const void *links;
    int directions;
    void *vectors[LQ_GHOST_SOURCES]; /* NULL for a place that is idle */
} lq_faddeev_popov_arguments;

/* Forms M p. Sum 2 i is p.M p of source i, and sum 2 i + 1 is p.r. */
LQ_DECLARE_KERNEL(faddeev_popov, lq_faddeev_popov_arguments);

#endif
