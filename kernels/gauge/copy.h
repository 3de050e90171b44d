/* Copies SU(3) matrices between layouts and precisions. */
#ifndef LQ_KERNELS_GAUGE_COPY_H
#define LQ_KERNELS_GAUGE_COPY_H

#include "kernels/launch.h"

typedef struct {
    void *data;
    lq_precision precision;
    int canonical_rows; /* 2 or 3 in the order of the stream; 0 in the device's own layout */
} lq_stored_matrices;

typedef struct {
    lq_stored_matrices from, to; /* only two rows are read and written */
    int slots;
    bool project;
} lq_copy_arguments;

LQ_DECLARE_KERNEL(copy_matrices, lq_copy_arguments);

#endif
