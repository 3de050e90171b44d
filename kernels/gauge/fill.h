/* Fills a field of SU(3) matrices with units, or with draws from the Haar measure. */
#ifndef LQ_KERNELS_GAUGE_FILL_H
#define LQ_KERNELS_GAUGE_FILL_H

#include "kernels/launch.h"

typedef struct {
    void *field;
    int slots;
    bool random;
    uint64_t key;
} lq_fill_arguments;

LQ_DECLARE_KERNEL(fill, lq_fill_arguments);

#endif
