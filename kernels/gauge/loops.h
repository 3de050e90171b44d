/* Sums of traces. */
#ifndef LQ_KERNELS_GAUGE_LOOPS_H
#define LQ_KERNELS_GAUGE_LOOPS_H

#include "kernels/launch.h"

typedef struct {
    const void *links;
} lq_loop_arguments;

/* Re tr of a site's six plaquettes, and of its four links. */
LQ_DECLARE_KERNEL(plaquettes, lq_loop_arguments);

/* Re and Im tr of the loop round the time direction. */
LQ_DECLARE_KERNEL(polyakov_loop, lq_loop_arguments);

#endif
