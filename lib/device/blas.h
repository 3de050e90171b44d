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

enum { LQ_SCALE_ROWS = 96 };

typedef struct lq_blas lq_blas;

/* Of a Hermitian or triangular matrix, only the upper triangle counts. */
typedef struct {
    lq_error (*start)(lq_blas *blas);
    void (*stop)(lq_blas *blas);

    /* product = a b */
    lq_error (*multiply)(lq_blas *blas, lq_block a, lq_block b, lq_block product);
    /* gram = a^H a, with errors that are small beside the norms of the two columns */
    lq_error (*gram)(lq_blas *blas, lq_block a, lq_block gram);
    /* a becomes a r^-1, for a triangular r */
    lq_error (*divide)(lq_blas *blas, lq_block a, lq_block r);
    /* a becomes r^-1 a */
    lq_error (*solve)(lq_blas *blas, lq_block r, lq_block a);
    /* a = r^H r becomes r, unless it turns out not to be positive definite */
    lq_error (*cholesky)(lq_blas *blas, lq_block a, bool *positive);
    /* a = q r becomes r, above Householder vectors. `scales` holds LQ_SCALE_ROWS of its rows. */
    lq_error (*householder)(lq_blas *blas, lq_block a, double *scales);
    /* c becomes q c, for the square q of those vectors */
    lq_error (*reflect)(lq_blas *blas, lq_block a, const double *scales, lq_block c);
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

static inline int lq_blas_parts(const lq_blas *blas)
{
    return blas->is_complex ? 2 : 1;
}

static inline lq_block lq_part_of(const lq_blas *blas, lq_block whole, int row, int column,
                                  int rows, int columns)
{
    size_t offset = ((size_t)column * whole.step + row) * lq_blas_parts(blas);
    lq_block part = {whole.entries + offset, rows, columns, whole.step};
    return part;
}

/* Loads the libraries. Close it after a failure too; closing all zero does nothing. */
LQ_CHECKED lq_error lq_blas_open(lq_device device, bool is_complex, lq_blas *blas);
void lq_blas_close(lq_blas *blas);

/* For the two sides: makes `work` at least that large. */
LQ_CHECKED lq_error lq_blas_reserve(lq_blas *blas, size_t size);

extern const lq_blas_operations lq_openblas, lq_cublas;

#endif
