/* Dense linear algebra in double precision, real or complex, on matrices in a device's memory:
 * OpenBLAS on the CPU, cuBLAS and cuSOLVER on a GPU. */
#ifndef LQ_DEVICE_BLAS_H
#define LQ_DEVICE_BLAS_H

#include "device/device.h"

/* Column by column. A complex entry is its real part and then its imaginary part. */
typedef struct {
    double *entries;
    int rows, columns;
    int step; /* entries from one column to the next */
} lq_block;

typedef struct lq_blas lq_blas;

/* Of a Hermitian or triangular matrix, only the upper triangle counts. */
typedef struct {
    lq_error (*start)(lq_blas *blas);
    void (*stop)(lq_blas *blas);

    /* product = a b */
    lq_error (*multiply)(lq_blas *blas, lq_block a, lq_block b, lq_block product);
    /* gram = a^H a */
    lq_error (*gram)(lq_blas *blas, lq_block a, lq_block gram);
    /* a becomes a r^-1, for a triangular r */
    lq_error (*divide)(lq_blas *blas, lq_block a, lq_block r);
    /* a = r^H r becomes r, unless it turns out not to be positive definite */
    lq_error (*cholesky)(lq_blas *blas, lq_block a, bool *positive);
    /* a = q r becomes r, above Householder vectors; those become q. `scales` holds a row. */
    lq_error (*householder)(lq_blas *blas, lq_block a, double *scales);
    lq_error (*form_q)(lq_blas *blas, lq_block a, double *scales);
    /* A Hermitian a becomes its eigenvectors, by rising value, unless that does not converge. */
    lq_error (*diagonalize)(lq_blas *blas, lq_block a, double *values, bool *converged);
} lq_blas_operations;

struct lq_blas {
    const lq_blas_operations *call;
    lq_device device;
    bool is_complex;
    /* Asks `householder` to apply few reflections at a time, which only OpenBLAS can. */
    bool narrow_panels;

    void *library; /* private from here on */
    void *work;
    size_t work_size;
};

/* Loads the libraries. Close it after a failure too; closing all zero does nothing. */
LQ_CHECKED lq_error lq_blas_open(lq_device device, bool is_complex, lq_blas *blas);
void lq_blas_close(lq_blas *blas);

/* For the two sides: makes `work` at least that large. */
LQ_CHECKED lq_error lq_blas_reserve(lq_blas *blas, size_t size);

extern const lq_blas_operations lq_openblas, lq_cublas;

#endif
