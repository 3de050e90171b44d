#include "linalg/jacobi.h"

lq_svd_kernels lq_svd_kernels_for(lq_device device, bool is_complex, bool double_double)
{
    static const lq_jacobi_kernel *const plain[2][2][2] = {
        {{&lq_jacobi_cpu_real, &lq_jacobi_cpu_real_extended},
         {&lq_jacobi_cpu_complex, &lq_jacobi_cpu_complex_extended}},
#ifdef LQ_WITH_CUDA
        {{&lq_jacobi_gpu_real, &lq_jacobi_gpu_real_extended},
         {&lq_jacobi_gpu_complex, &lq_jacobi_gpu_complex_extended}},
#endif
    };
    static const lq_svd_passes *const passes[2][2] = {
        {&lq_passes_cpu_real, &lq_passes_cpu_complex},
#ifdef LQ_WITH_CUDA
        {&lq_passes_gpu_real, &lq_passes_gpu_complex},
#endif
    };
    return (lq_svd_kernels){device, is_complex, plain[device][is_complex][double_double],
                            passes[device][is_complex]};
}

lq_error lq_run_plain_jacobi(lq_svd_kernels kernels, const lq_svd_job *job)
{
    size_t size = kernels.plain->workspace_size(job);
    void *workspace = NULL;
    if (size)
        LQ_TRY(lq_device_allocate(kernels.device, size, "the SVD's workspace", &workspace));
    lq_error error = kernels.plain->run(job, workspace);
    error = lq_first_error(error, lq_device_wait(kernels.device));
    lq_device_free(kernels.device, workspace);
    return error;
}
