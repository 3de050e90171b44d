#include "device/fft.h"

#include "core/memory.h"

#include <fftw3.h>
#include <stdlib.h>

#ifndef LQ_WITH_CUDA
const lq_cufft_operations lq_cufft = {0}; /* no GPU can have been chosen */
#endif

struct lq_fft {
    lq_device device;
    lq_precision precision;
    lq_fft_shape shape;
    void *data;
    fftw_plan in_double[2]; /* backward, forward; of one bundle, so that threads change no bit */
    fftwf_plan in_single[2];
    int on_gpu;
};

static lq_error plan_on_cpu(lq_fft *fft)
{
    const lq_fft_shape *shape = &fft->shape;
    fftw_iodim64 axes[LQ_FFT_MAX_RANK], bundle = {shape->bundle, shape->distance, shape->distance};
    ptrdiff_t stride = shape->stride;
    for (int i = shape->rank - 1; i >= 0; stride *= shape->length[i--])
        axes[i] = (fftw_iodim64){shape->length[i], stride, stride};
    for (int forward = 0; forward < 2; forward++) {
        int sign = forward ? FFTW_FORWARD : FFTW_BACKWARD;
        /* A plan chosen by timing would make results differ from run to run. */
        if (fft->precision == LQ_DOUBLE)
            fft->in_double[forward] = fftw_plan_guru64_dft(shape->rank, axes, 1, &bundle, fft->data,
                                                           fft->data, sign, FFTW_ESTIMATE);
        else
            fft->in_single[forward] = fftwf_plan_guru64_dft(
                shape->rank, axes, 1, &bundle, fft->data, fft->data, sign, FFTW_ESTIMATE);
        if (!fft->in_double[forward] && !fft->in_single[forward])
            return lq_fail(LQ_FAILURE, "FFTW cannot plan this transform");
    }
    return NULL;
}

lq_error lq_fft_create(lq_device device, lq_precision precision, lq_fft_shape shape, void *data,
                       lq_fft **created)
{
    int on_gpu = 0;
    *created = NULL;
    if (device == LQ_GPU)
        LQ_TRY(lq_cufft.plan(precision, shape, &on_gpu));
    lq_fft *fft = lq_new(sizeof *fft);
    *fft = (lq_fft){device, precision, shape, data, .on_gpu = on_gpu};
    *created = fft;
    return device == LQ_CPU ? plan_on_cpu(fft) : NULL;
}

lq_error lq_fft_run(const lq_fft *fft, bool forward)
{
    if (fft->device == LQ_GPU)
        return lq_cufft.run(fft->on_gpu, fft->data, forward);
    const lq_fft_shape *shape = &fft->shape;
#pragma omp parallel for schedule(static) num_threads(shape->threads)
    for (long long first = 0; first < shape->count; first += shape->bundle) {
        void *data = (char *)fft->data + first * shape->distance * 2 * lq_real_size(fft->precision);
        if (fft->precision == LQ_DOUBLE)
            fftw_execute_dft(fft->in_double[forward], data, data);
        else
            fftwf_execute_dft(fft->in_single[forward], data, data);
    }
    return NULL;
}

void lq_fft_free(lq_fft *fft)
{
    if (fft && fft->device == LQ_GPU)
        lq_cufft.free(fft->on_gpu);
    for (int forward = 0; fft && forward < 2; forward++) {
        if (fft->in_double[forward])
            fftw_destroy_plan(fft->in_double[forward]);
        if (fft->in_single[forward])
            fftwf_destroy_plan(fft->in_single[forward]);
    }
    free(fft);
}
