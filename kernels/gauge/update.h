/* Updates of the links of one direction under the Wilson action. Run on one parity at a time. */
#ifndef LQ_KERNELS_GAUGE_UPDATE_H
#define LQ_KERNELS_GAUGE_UPDATE_H

#include "kernels/launch.h"

typedef struct {
    void *links;
    int mu;
    double beta;
    uint64_t key, update;
} lq_update_arguments;

LQ_DECLARE_KERNEL(heatbath, lq_update_arguments);
LQ_DECLARE_KERNEL(overrelax, lq_update_arguments);

#endif
