/* Conjugate gradient on the Faddeev-Popov operator M, for several sources side by side. */
#ifndef LQ_KERNELS_GAUGE_GHOST_H
#define LQ_KERNELS_GAUGE_GHOST_H

#include "kernels/gauge/spectrum.h"

enum { LQ_GHOST_SOURCES = LQ_MAX_WAVE_FIELDS };

/* The fields of one source: r, p and M p. */
enum { LQ_RESIDUAL, LQ_DIRECTION, LQ_IMAGE, LQ_GHOST_SLOTS };

/* cos(2 pi (n.x / L - quarters / 4)) in one of the eight components */
typedef struct {
    uint32_t n[LQ_DIRECTIONS];
    int quarters, generator;
} lq_plane_wave;

typedef struct {
    void *vectors;
    lq_plane_wave wave;
} lq_ghost_source;

/* r = the wave, p = M p = 0 */
LQ_DECLARE_KERNEL(start_ghost, lq_ghost_source);

typedef struct {
    const void *links;
    int directions;
    lq_wave_array waves;             /* a field for each source, in single precision */
    void *vectors[LQ_GHOST_SOURCES]; /* NULL for a place that is idle */
    double factors[LQ_GHOST_SOURCES];
} lq_ghost_arguments;

/* r -= factor M p, and waves = r; 0 in an idle place */
LQ_DECLARE_KERNEL(lower_residuals, lq_ghost_arguments);

/* p = waves + factor p */
LQ_DECLARE_KERNEL(turn_directions, lq_ghost_arguments);

/* Forms M p. Sum 2 i is p.M p of source i, and sum 2 i + 1 is p.r. */
LQ_DECLARE_KERNEL(faddeev_popov, lq_ghost_arguments);

#endif
