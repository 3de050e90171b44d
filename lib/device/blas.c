#include "device/blas.h"

#ifndef LQ_WITH_CUDA
const lq_blas_operations lq_cublas = {0};
#endif

lq_error lq_blas_open(lq_device device, bool is_complex, lq_blas *blas)
{
    *blas = (lq_blas){.call = device == LQ_GPU ? &lq_cublas : &lq_openblas,
                      .device = device,
                      .is_complex = is_complex};
    return blas->call->start(blas);
}

void lq_blas_close(lq_blas *blas)
{
    if (blas->library)
        blas->call->stop(blas);
    lq_device_free(blas->device, blas->work);
    *blas = (lq_blas){0};
}

lq_error lq_blas_reserve(lq_blas *blas, size_t size)
{
    if (size <= blas->work_size)
        return NULL;
    lq_device_free(blas->device, blas->work);
    blas->work_size = 0;
    LQ_TRY(lq_device_allocate(blas->device, size, "the BLAS work space", &blas->work));
    blas->work_size = size;
    return NULL;
}
