/* Lattice momenta p_mu = 2 pi n_mu / L_mu, in the first `directions` directions. Two are equivalent
 * if changes of sign and exchanges of axes of equal length turn one into the other. */
#ifndef LQ_GAUGE_MOMENTA_H
#define LQ_GAUGE_MOMENTA_H

#include "field/extents.h"

#include <stddef.h>

enum { LQ_MAX_EQUIVALENTS = 24 * 16 };

typedef struct {
    uint32_t n[LQ_DIRECTIONS]; /* 0 <= n < L */
} lq_momentum;

typedef struct {
    lq_extents extents;
    int directions;
    lq_momentum *items; /* one of each class, by rising p^2; for the owner to free */
    size_t count;
} lq_momenta;

/* A usage error unless `text` is a comma-separated list of the names below and of NX:NY:NZ:NT.
 *   all, cylinder, diagonal, axis   as in lq-measure(1); each includes p = 0
 *   NAME:K                          only those with at most K steps of 2 pi / L along any axis */
LQ_CHECKED lq_error lq_check_momenta(const char *text);

/* Fills in the items, for the extents and directions that are set. */
LQ_CHECKED lq_error lq_choose_momenta(const char *text, bool with_zero, lq_momenta *momenta);

/* The distinct momenta equivalent to p, or with `up_to_sign` one of each pair q and -q. */
int lq_equivalent_momenta(const lq_momenta *momenta, lq_momentum p, bool up_to_sign,
                          lq_momentum equivalents[LQ_MAX_EQUIVALENTS]);

/* The sum of 4 sin^2(p_mu / 2) */
double lq_momentum_squared(lq_extents extents, lq_momentum p);

#endif
