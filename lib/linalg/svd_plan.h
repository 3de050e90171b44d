/* The SVD of matrices that are in the device's memory already. lq_svd is one use of a plan. */
#ifndef LQ_LINALG_SVD_PLAN_H
#define LQ_LINALG_SVD_PLAN_H

#include "linalg/blocked/blocked.h"
#include "linalg/svd.h"

typedef struct {
    /* On the device, laid out as for lq_svd. The caller fills `a` with finite numbers. */
    lq_matrix a;
    lq_svd_result result;

    lq_svd_options options; /* private from here on */
    lq_svd_job job;
    lq_svd_kernels kernels;
    lq_blocked *blocked; /* NULL for the plain method */
} lq_svd_plan;

/* Takes the device's memory for matrices like `a`, which is on the host and not empty. On the CPU
 * the plan works on the entries of `a` themselves. Close it after a failure too. */
LQ_CHECKED lq_error lq_svd_plan_open(const lq_matrix *a, lq_svd_options options, lq_svd_plan *plan);
LQ_CHECKED lq_error lq_svd_plan_run(lq_svd_plan *plan);
void lq_svd_plan_close(lq_svd_plan *plan);

#endif
