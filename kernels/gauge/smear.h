/* One projected sum of a link and its staples: a step of APE smearing, or of a level of HYP. */
#ifndef LQ_KERNELS_GAUGE_SMEAR_H
#define LQ_KERNELS_GAUGE_SMEAR_H

#include "kernels/launch.h"

typedef struct {
    const void *links, *source; /* the staples are made of `source` */
    void *result;
    int mu, result_slot;
    double alpha; /* the weight of all staples together */
    int planes;
    struct {
        int nu, slot_along, slot_aside;
    } plane[LQ_DIRECTIONS - 1];
} lq_smear_arguments;

LQ_DECLARE_KERNEL(smear_link, lq_smear_arguments);

#endif
