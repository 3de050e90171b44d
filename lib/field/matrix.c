#include "field/matrix.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>

lq_error lq_matrix_check_limits(const lq_matrix *matrix)
{
    if (matrix->rows > LQ_MAX_SHORTER_SIDE && matrix->columns > LQ_MAX_SHORTER_SIDE)
        return lq_fail(LQ_FAILURE, "%zu x %zu is past the limit of %d for the shorter side",
                       matrix->rows, matrix->columns, LQ_MAX_SHORTER_SIDE);
    if (matrix->rows > LQ_MAX_SIDE || matrix->columns > LQ_MAX_SIDE || matrix->count > LQ_MAX_SIDE)
        return lq_fail(LQ_FAILURE, "%zu of %zu x %zu is past the limit of %d for each number",
                       matrix->count, matrix->rows, matrix->columns, LQ_MAX_SIDE);
    return NULL;
}

lq_error lq_matrix_allocate(lq_matrix *matrix)
{
    char *purpose =
        matrix->count == 1
            ? lq_format("a dense %zu x %zu matrix", matrix->rows, matrix->columns)
            : lq_format("%zu matrices of %zu x %zu", matrix->count, matrix->rows, matrix->columns);
    double size = (double)matrix->count * (double)matrix->rows * (double)matrix->columns *
                  (matrix->is_complex ? 16 : 8);
    /* Before the size is put in a type that may not hold it. */
    lq_error error = size > 1e9 ? lq_check_memory(size, lq_memory_available(), purpose) : NULL;
    void *memory = NULL;
    if (!error)
        error = lq_matrix_check_limits(matrix);
    if (!error)
        error = lq_allocate((size_t)size, purpose, &memory);
    matrix->entries = memory;
    free(purpose);
    return error;
}

void lq_matrix_free(lq_matrix *matrix)
{
    free(matrix->entries);
    free(matrix->low);
    matrix->entries = matrix->low = NULL;
}

lq_error lq_refuse_entry(size_t row, size_t column, double number)
{
    return lq_fail(LQ_FAILURE, "the entry in row %zu, column %zu is %s", row + 1, column + 1,
                   isnan(number) ? "NaN" : "infinite");
}

lq_error lq_matrix_check_finite(const lq_matrix *matrix)
{
    size_t size = lq_matrix_doubles(matrix), first = 0;
    while (first < size && isfinite(matrix->entries[first]))
        first++;
    if (first == size)
        return NULL;
    size_t entry = matrix->is_complex ? first / 2 : first, row = entry / matrix->columns;
    lq_error error =
        lq_refuse_entry(row % matrix->rows, entry % matrix->columns, matrix->entries[first]);
    return matrix->count > 1 ? lq_error_at(error, "matrix %zu of the batch", row / matrix->rows + 1)
                             : error;
}
