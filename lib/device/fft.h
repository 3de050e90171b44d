/* Complex Fourier transforms in place and without normalisation, by FFTW or cuFFT. */
#ifndef LQ_DEVICE_FFT_H
#define LQ_DEVICE_FFT_H

#include "core/precision.h"
#include "device/device.h"

enum { LQ_FFT_MAX_RANK = 3 };

/* `count` transforms that start `distance` numbers apart, whose own numbers lie `stride` apart. */
typedef struct {
    int rank;
    long long length[LQ_FFT_MAX_RANK]; /* the slowest axis first */
    long long stride, distance, count;
    long long bundle; /* transforms for one thread at a time: divides count, and spans 64 n bytes */
    int threads;
} lq_fft_shape;

typedef struct lq_fft lq_fft;

LQ_CHECKED lq_error lq_fft_create(lq_device device, lq_precision precision, lq_fft_shape shape,
                                  void *data, lq_fft **fft);
LQ_CHECKED lq_error lq_fft_run(const lq_fft *fft, bool forward);
void lq_fft_free(lq_fft *fft);

/* The CUDA side. */
typedef struct {
    lq_error (*plan)(lq_precision precision, lq_fft_shape shape, int *plan);
    lq_error (*run)(int plan, void *data, bool forward);
    void (*free)(int plan);
} lq_cufft_operations;

extern const lq_cufft_operations lq_cufft;

#endif
