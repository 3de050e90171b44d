/* Changes of the links that keep the action. */
#ifndef LQ_KERNELS_GAUGE_TRANSFORM_H
#define LQ_KERNELS_GAUGE_TRANSFORM_H

#include "kernels/launch.h"

typedef struct {
    void *links;
    const void *g;
    int mu, thirds;
} lq_transform_arguments;

LQ_DECLARE_KERNEL(transform_links, lq_transform_arguments);

/* Turns the phase of the links in direction mu at x_mu = 0 by so many thirds of a turn. */
LQ_DECLARE_KERNEL(flip_centre, lq_transform_arguments);

#endif
