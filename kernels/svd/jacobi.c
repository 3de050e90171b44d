#ifdef __CUDACC__
#include "kernels/svd/jacobi_cuda.cuh"
#else
#include "kernels/svd/jacobi_cpu.h"
#endif

const lq_jacobi_kernel IN_THIS_VARIANT(lq_jacobi) = {workspace_size, run};
