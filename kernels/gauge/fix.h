/* Gauge fixing. The links stay as they are while the transformation g(x) is improved, so that
 * rounding errors do not gather in them. */
#ifndef LQ_KERNELS_GAUGE_FIX_H
#define LQ_KERNELS_GAUGE_FIX_H

#include "kernels/launch.h"

typedef struct {
    void *links, *transformation;
    int directions; /* in the functional: 4 for Landau gauge, 3 for Coulomb gauge */
    double omega;
} lq_fix_arguments;

/* One overrelaxed step of g. Run on one parity at a time. */
LQ_DECLARE_KERNEL(relax_gauge, lq_fix_arguments);

/* Sums tr Delta^2 of the transformed links, and Re tr of the links that start or end at the site.
 * The transformation may be NULL. */
LQ_DECLARE_KERNEL(gauge_condition, lq_fix_arguments);

LQ_DECLARE_KERNEL(transform_links, lq_fix_arguments);

#endif
