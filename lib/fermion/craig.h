/* Craig's method with reliable updates, in one precision. */
#ifndef LQ_FERMION_CRAIG_H
#define LQ_FERMION_CRAIG_H

#include "fermion/series.h"

typedef struct {
    lq_dirac *dirac;
    lq_precision precision;
    lq_stopping stopping;
    void *memory; /* lq_craig_size bytes for each system */
    int terms;    /* of the series. A step counts as so many iterations */
} lq_craig_stage;

/* The steps of x wait in a ring of directions. They are added, many at a time, to a sum in this
 * precision, which is added to x at each reliable update. */
enum { LQ_CRAIG_RING = 12 };
lq_precision lq_sum_precision(lq_precision inner);

/* Whether x has gone so far, to remove a residual, that the rounding of its product with the
 * operator is as large. The operator then has a mode too low for this precision. Both are squared.
 */
bool lq_is_beyond_precision(lq_precision precision, double travelled, double residual);

/* For the true residual, the sum, the ring, and three more vectors in the inner precision */
size_t lq_craig_size(const lq_lattice *lattice, lq_precision precision);

/* Improves the solutions until each has converged, has used up its iterations, or needs more
 * precision. It sets their residuals to those on the odd sites. */
LQ_CHECKED lq_error lq_craig(lq_craig_stage stage, lq_system *const *systems, int count);

#endif
