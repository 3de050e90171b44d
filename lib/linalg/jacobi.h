/* The kernels of kernels/svd/ for one device and kind of entry. */
#ifndef LQ_LINALG_JACOBI_H
#define LQ_LINALG_JACOBI_H

#include "kernels/svd/job.h"

typedef struct {
    lq_device device;
    bool is_complex;
    const lq_jacobi_kernel *plain;
    const lq_svd_passes *passes;
} lq_svd_kernels;

lq_svd_kernels lq_svd_kernels_for(lq_device device, bool is_complex, bool double_double);

/* Runs the plain method, with a workspace that lasts as long. */
LQ_CHECKED lq_error lq_run_plain_jacobi(lq_svd_kernels kernels, const lq_svd_job *job);

#endif
