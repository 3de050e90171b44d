/* The thin singular value decomposition A = U S V^H by one-sided Jacobi rotations. The relative
 * error of each value does not depend on how the columns of A are scaled, or the rows of a square
 * or wide A. */
#ifndef LQ_LINALG_SVD_H
#define LQ_LINALG_SVD_H

#include "device/device.h"
#include "field/matrix.h"
#include "linalg/singular_value.h"

#include <math.h>

enum { LQ_SVD_MAX_SWEEPS = 60 };

/* The blocked method works on the BLAS, in double precision. The choice follows from the shape. */
typedef enum { LQ_SVD_AUTO, LQ_SVD_PLAIN, LQ_SVD_BLOCKED } lq_svd_method;

/* All zero asks for the values alone, in double precision, on the CPU. */
typedef struct {
    bool left, right; /* U and V */
    bool double_double;
    lq_device device;
    lq_svd_method method;
    int max_sweeps; /* 0 for LQ_SVD_MAX_SWEEPS */
} lq_svd_options;

/* With k = min(rows, columns), each matrix has k values, largest first, a U of rows x k and a V of
 * columns x k, whose columns are orthonormal whatever the rank. */
typedef struct {
    lq_singular_value *values;
    lq_matrix left, right; /* without entries unless asked for */
} lq_svd_result;

/* `a` is left unchanged. Fails, with nothing to free, on an entry that is not finite, on lack of
 * memory, or with LQ_UNCONVERGED. */
LQ_CHECKED lq_error lq_svd(const lq_matrix *a, lq_svd_options options, lq_svd_result *result);
void lq_svd_free(lq_svd_result *result);

/* Whether matrices of this shape are worth the time that CUDA and its libraries take to start. */
bool lq_svd_suits_gpu(const lq_matrix *a, lq_svd_options options);

/* The nearest double. */
static inline double lq_sigma(lq_singular_value value)
{
    return ldexp(value.high, value.exponent);
}

#endif
