/* What the host hands to the SVD kernels. All pointers are to the device's memory. */
#ifndef LQ_KERNELS_SVD_JOB_H
#define LQ_KERNELS_SVD_JOB_H

#include "device/device.h"
#include "linalg/singular_value.h"

/* Entry (i, j) of matrix b is number b * matrix_step + i * row_step + j * column_step. */
typedef struct {
    double *high, *low; /* either may be NULL; complex numbers are pairs */
    size_t row_step, column_step, matrix_step;
} lq_svd_view;

/* `count` matrices with rows >= columns >= 1 and finite entries. */
typedef struct {
    int rows, columns;
    size_t count;
    bool conjugated; /* the matrices are the complex conjugates of `a` */
    int max_sweeps;
    lq_svd_view a, left, right;
    lq_singular_value *values;
    int *pivots;      /* if not NULL, the only result: the column order of a pivoted QR */
    int *unconverged; /* set to 1 if any matrix is */
} lq_svd_job;

/* Unblocked Jacobi for one kind of entry on one device. */
typedef struct {
    size_t (*workspace_size)(const lq_svd_job *job);
    lq_error (*run)(const lq_svd_job *job, void *workspace);
} lq_jacobi_kernel;

#endif
