/* What the host hands to the SVD kernels. All pointers are to the device's memory. */
#ifndef LQ_KERNELS_SVD_JOB_H
#define LQ_KERNELS_SVD_JOB_H

#include "device/device.h"
#include "linalg/singular_value.h"

#include <limits.h>

/* Entry (i, j) of matrix b is number b * matrix_step + i * row_step + j * column_step. */
typedef struct {
    double *high, *low; /* either may be NULL; complex numbers are pairs */
    size_t row_step, column_step, matrix_step;
} lq_svd_view;

/* A step of a pivoted QR. */
typedef struct {
    int column, row;
    int exponent; /* of this row of R */
} lq_pivot;

/* `count` matrices with rows >= columns >= 1 and finite entries. */
typedef struct {
    int rows, columns;
    size_t count;
    bool conjugated; /* the matrices are the complex conjugates of `a` */
    bool triangular; /* they are square and upper triangular, which guides the pivoting */
    int max_sweeps;
    lq_svd_view a, left, right;
    lq_singular_value *values;
    lq_pivot *pivots; /* if not NULL, the only result; a row of zeros has the exponent INT_MAX */
    int *unconverged; /* set to 1 if any matrix is */
} lq_svd_job;

/* Plain Jacobi for one kind of entry on one device. */
typedef struct {
    size_t (*workspace_size)(const lq_svd_job *job);
    lq_error (*run)(const lq_svd_job *job, void *workspace);
} lq_jacobi_kernel;

/* to(i, j) = factor^2 column_factors[j] from(from_rows[i], from_columns[j]), plus `diagonal` where
 * i = j. The two may be the same entries. What is NULL or 0 has no effect, and no `from` is zero.
 */
typedef struct {
    lq_svd_view to, from;
    int rows, columns;
    const int *from_rows, *from_columns;
    const double *column_factors;
    double factor, diagonal;
    bool conjugated;
    bool upper; /* zeros go below the diagonal */
} lq_gather_job;

typedef struct {
    double largest, diagonal; /* sizes of entries, within a factor of 1.42 */
    double squared_norm;
} lq_profile;

/* The profile of each column of factor^2 a. */
typedef struct {
    lq_svd_view a;
    int rows, columns;
    double factor;
    lq_profile *profiles;
} lq_profile_job;

/* How a column stands to those before it. */
typedef struct {
    double cosine;         /* the largest */
    double squared_angles; /* the sum over the small rotations */
    int first_partner;     /* the first that needs a large rotation; the column itself if none */
} lq_coupling;

/* From the Gram matrix of columns in falling order: the identity plus all small angles. */
typedef struct {
    lq_svd_view gram, angles;
    int columns;
    const lq_profile *profiles;
    double tolerance, largest_angle;
    lq_coupling *couplings;
} lq_angle_job;

typedef struct {
    int first, count;
} lq_cluster;

enum { LQ_MAX_CLUSTER = 16 };

/* Plain rotations within clusters of columns. Rows from `rows` to `step` only follow along. */
typedef struct {
    double *entries;
    int rows, step, count;
    const lq_cluster *clusters;
} lq_cluster_job;

/* What the blocked method needs beside the BLAS. */
typedef struct {
    lq_error (*gather)(const lq_gather_job *job);
    lq_error (*move)(const lq_gather_job *job); /* a faster gather of unchanged, whole columns */
    lq_error (*profile)(const lq_profile_job *job);
    lq_error (*find_angles)(const lq_angle_job *job);
    lq_error (*rotate_clusters)(const lq_cluster_job *job);
} lq_svd_passes;

#define LQ_DECLARE_SVD_KERNELS(device)                                                             \
    extern const lq_jacobi_kernel lq_jacobi_##device##_real, lq_jacobi_##device##_complex,         \
        lq_jacobi_##device##_real_extended, lq_jacobi_##device##_complex_extended;                 \
    extern const lq_svd_passes lq_passes_##device##_real, lq_passes_##device##_complex
LQ_DECLARE_SVD_KERNELS(cpu);
LQ_DECLARE_SVD_KERNELS(gpu);

#endif
