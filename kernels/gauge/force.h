/* The force of the Wilson action, F = alg(link times staples). */
#ifndef LQ_KERNELS_GAUGE_FORCE_H
#define LQ_KERNELS_GAUGE_FORCE_H

#include "kernels/launch.h"

/* z = keep z + gain F. With keep = 0, z is not read. */
typedef struct {
    void *z;
    double keep, gain;
} lq_kick;

typedef struct {
    const void *links;
    int directions; /* with 3, only spatial plaquettes count, and t links are not stored */
    lq_kick kick;
    void *moved;
} lq_force_arguments;

LQ_DECLARE_KERNEL(wilson_kick, lq_force_arguments);

/* The kick, and then moved = exp(i z) links. z may be NULL if keep = 0. */
LQ_DECLARE_KERNEL(wilson_stage, lq_force_arguments);

#endif
