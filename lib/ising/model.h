/* An Ising model, E = -sum of J s s' over the bonds of a periodic square or cubic lattice.
 * Site x + L (y + L z) has one bond forward along each axis. */
#ifndef LQ_ISING_MODEL_H
#define LQ_ISING_MODEL_H

#include "core/error.h"
#include "kernels/ising/state.h"

enum { LQ_ISING_MAX_SITES = 1 << 30 };

typedef struct {
    ising_shape shape;
    int8_t *couplings; /* [dimensions * site + axis], each 1 or -1; NULL for the ferromagnet */
    char sample[24];   /* what tables call these couplings */
} lq_ising_model;

/* Fails with `status` unless the lattice is 2D or 3D, of even length, and within the limit. */
LQ_CHECKED lq_error lq_ising_make_shape(uint64_t dimensions, uint64_t length, lq_status status,
                                        ising_shape *shape);

static inline uint32_t lq_ising_bonds(ising_shape shape)
{
    return shape.dimensions * shape.sites;
}

/* The neighbour one step forward (1) or back (-1). */
uint32_t lq_ising_neighbour(ising_shape shape, uint32_t site, uint32_t axis, int step);

/* Where a group keeps the word of a site. */
uint32_t lq_ising_place(ising_shape shape, uint32_t site);

/* Gives the model unspecified couplings, to be filled in. */
LQ_CHECKED lq_error lq_ising_allocate_couplings(lq_ising_model *model);

/* Gives the model couplings of 1 and -1, equally likely, that follow from its shape and `sample`.
 */
LQ_CHECKED lq_error lq_ising_draw_couplings(lq_ising_model *model, uint64_t sample);

/* A hash of the shape and the couplings. */
uint64_t lq_ising_fingerprint(const lq_ising_model *model);

/* By its number, or if that is NULL by its fingerprint. */
void lq_ising_name_sample(lq_ising_model *model, const uint64_t *number);

/* Energies lie 4 apart. This is that of level 0, at or below the ground state. */
int64_t lq_ising_base_energy(const lq_ising_model *model);

/* Fills 2 * shape.segments of them. */
void lq_ising_lay_segments(const lq_ising_model *model, ising_segment *segments);

#endif
