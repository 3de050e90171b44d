/* Overrelaxation of the stars of one colour under the Wilson action. A star's links are reflected
 * in the order x, y, z, t, each by rotations at its centre. Run on the even sites. */
#ifndef LQ_KERNELS_GAUGE_STAR_UPDATE_H
#define LQ_KERNELS_GAUGE_STAR_UPDATE_H

#include "kernels/launch.h"

typedef struct {
    void *links;
    int colour;
} lq_star_arguments;

LQ_DECLARE_KERNEL(overrelax_stars, lq_star_arguments);

#endif
