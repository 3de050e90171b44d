#include "linalg/jacobi.h"

extern const lq_jacobi_kernel lq_jacobi_cpu_real, lq_jacobi_cpu_real_extended,
    lq_jacobi_cpu_complex, lq_jacobi_cpu_complex_extended;

const lq_jacobi_kernel *lq_jacobi_for(lq_device device, bool is_complex, bool double_double)
{
    static const lq_jacobi_kernel *const kernels[2][2][2] = {
        {{&lq_jacobi_cpu_real, &lq_jacobi_cpu_real_extended},
         {&lq_jacobi_cpu_complex, &lq_jacobi_cpu_complex_extended}},
    };
    return kernels[device][is_complex][double_double];
}
