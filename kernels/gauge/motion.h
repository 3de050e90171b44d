/* Fields z of one element of the algebra for each link, and how they move the links. */
#ifndef LQ_KERNELS_GAUGE_MOTION_H
#define LQ_KERNELS_GAUGE_MOTION_H

#include "kernels/gauge/force.h"

typedef struct {
    void *links, *z;
    double factor;
    const void *other_links;
    lq_kick kick;
    uint64_t key, update;
} lq_motion_arguments;

/* links = exp(i factor z) links */
LQ_DECLARE_KERNEL(drift, lq_motion_arguments);

/* Draws z with the weight exp(-tr z^2). */
LQ_DECLARE_KERNEL(draw_momenta, lq_motion_arguments);

/* Sums tr z^2. */
LQ_DECLARE_KERNEL(kinetic_energy, lq_motion_arguments);

/* The kick, with z for the force. */
LQ_DECLARE_KERNEL(add_motion, lq_motion_arguments);

/* The squared distances of exp(i factor z) links from other_links: their sum, and the largest. */
LQ_DECLARE_KERNEL(largest_miss, lq_motion_arguments);

#endif
