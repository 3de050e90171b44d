/* Matrices whose singular values are known, and the errors of a decomposition, in quadruple
 * precision. A large case is the Kronecker product of two small ones, whose values multiply. */
#ifndef LQ_TESTS_REFERENCE_SVD_H
#define LQ_TESTS_REFERENCE_SVD_H

#include "linalg/svd.h"

typedef __float128 quad;

typedef enum {
    SVD_RANDOM,
    SVD_LOW_RANK,   /* small integers, with a zero column and a repeated one */
    SVD_ONES,       /* rank one */
    SVD_ZERO,       /* rank zero */
    SVD_REFLECTION, /* all values equal, to rounding */
    SVD_HOLLOW,     /* half of the entries zero, so that rows and columns need pivoting */
    SVD_UPPER,      /* triangular */
    SVD_LOWER,
} svd_pattern;

typedef struct {
    const char *name;
    size_t rows, columns;             /* of the first factor */
    size_t inner_rows, inner_columns; /* of the second; 0 for none */
    svd_pattern pattern;
    double row_decades, column_decades; /* spanned by shuffled scales, about 1 */
    int exponent;                       /* of a common factor */
    size_t count;                       /* 0 for one */
} svd_case;

/* The caller frees the matrix and the values, which are sorted within each matrix. Returns the
 * largest relative condition number of a nonzero value, for errors that scale as the entries do. */
double make_svd_case(svd_case c, bool is_complex, lq_matrix *a, quad **values);

/* Real Gaussian entries, in columns whose shuffled scales span that many decades. */
lq_matrix gaussian_matrix(size_t count, size_t rows, size_t columns, double decades);

typedef struct {
    double values;        /* the largest relative error; of a zero, relative to the largest value */
    double residual;      /* of A - U S V^H relative to A, on a random vector */
    double orthogonality; /* of U^H U - 1 or V^H V - 1, likewise */
} svd_errors;

/* A NaN anywhere gives NaN. `values` may be NULL. */
svd_errors svd_errors_of(const lq_matrix *a, const lq_svd_result *result, const quad *values);

/* Decomposes the case and prints its errors if they are too large, or if `verbose`. */
bool svd_case_passes(svd_case c, bool is_complex, lq_svd_options options, bool verbose);

/* Each list ends with a NULL name. */
extern const svd_case small_svd_cases[], large_svd_cases[], batched_svd_cases[];

#endif
