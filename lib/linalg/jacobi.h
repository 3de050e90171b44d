/* The unblocked SVD of kernels/svd/jacobi.h. */
#ifndef LQ_LINALG_JACOBI_H
#define LQ_LINALG_JACOBI_H

#include "kernels/svd/job.h"

const lq_jacobi_kernel *lq_jacobi_for(lq_device device, bool is_complex, bool double_double);

#endif
