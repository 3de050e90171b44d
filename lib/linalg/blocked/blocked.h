/* The SVD of one large matrix on the BLAS. With its rows and columns sorted, A = Q R, and the
 * columns of X = R V are made orthogonal by unitary factors of V. Each of them leaves errors that
 * are small in every row of X, whatever it was computed from; so the values are as accurate as R
 * is, and the way the factors are found affects only the speed. */
#ifndef LQ_LINALG_BLOCKED_BLOCKED_H
#define LQ_LINALG_BLOCKED_BLOCKED_H

#include "linalg/jacobi.h"

typedef struct lq_blocked lq_blocked;

typedef enum {
    LQ_BLOCKED_DONE,
    LQ_BLOCKED_OUT_OF_RANGE, /* zero, or with scales that one power of two cannot serve */
    LQ_BLOCKED_UNCONVERGED,
} lq_blocked_outcome;

/* Room for matrices of the job's shape. Close it after a failure too; NULL may be closed. */
LQ_CHECKED lq_error lq_blocked_open(lq_svd_kernels kernels, const lq_svd_job *job,
                                    lq_blocked **blocked);
void lq_blocked_close(lq_blocked *blocked);

/* For a job of one matrix. Its results are unspecified unless the outcome is LQ_BLOCKED_DONE. */
LQ_CHECKED lq_error lq_blocked_run(lq_blocked *b, lq_svd_job job, lq_blocked_outcome *outcome);

#endif
