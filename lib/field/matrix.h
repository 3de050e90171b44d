/* Dense matrices of doubles in host memory. */
#ifndef LQ_FIELD_MATRIX_H
#define LQ_FIELD_MATRIX_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Past these, the 32-bit counts of the BLAS and of its work space overflow. */
enum { LQ_MAX_SIDE = 1 << 30, LQ_MAX_SHORTER_SIDE = 23000 };

/* `count` matrices of one shape, one after another, each row by row. A complex entry is its real
 * part and then its imaginary part. */
typedef struct {
    size_t count, rows, columns;
    bool is_complex;
    double *entries;
    double *low; /* NULL, or what a double-double result adds to each number in `entries` */
} lq_matrix;

/* The number of doubles in `entries`. */
static inline size_t lq_matrix_doubles(const lq_matrix *matrix)
{
    return matrix->count * matrix->rows * matrix->columns * (matrix->is_complex ? 2 : 1);
}

LQ_CHECKED lq_error lq_matrix_check_limits(const lq_matrix *matrix);

/* Gives `entries` memory for the shape, not zeroed, unless it is past the limit or the memory. */
LQ_CHECKED lq_error lq_matrix_allocate(lq_matrix *matrix);
void lq_matrix_free(lq_matrix *matrix);

/* The error for a NaN or an infinity in that row and column, counted from 0. */
LQ_CHECKED LQ_NEVER_NULL lq_error lq_refuse_entry(size_t row, size_t column, double number);

/* Fails at the first NaN or infinity, naming its row and column, counted from 1. */
LQ_CHECKED lq_error lq_matrix_check_finite(const lq_matrix *matrix);

#endif
