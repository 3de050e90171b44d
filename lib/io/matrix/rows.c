#include "core/memory.h"
#include "io/matrix/formats.h"
#include "io/matrix/lines.h"

#include <stdlib.h>
#include <string.h>

static lq_error append_row(lq_matrix *matrix, size_t *capacity, lq_number_line line)
{
    if (line.has_gap)
        return lq_fail(LQ_FAILURE, "a number is missing between two tabs");
    if (matrix->rows == 0)
        matrix->columns = line.count;
    if (line.count != matrix->columns)
        return lq_fail(LQ_FAILURE, "row %zu has length %zu, but those before it have length %zu",
                       matrix->rows + 1, line.count, matrix->columns);
    if (matrix->rows == *capacity) {
        void *larger;
        *capacity = 2 * *capacity + 1;
        LQ_TRY(lq_allocate(*capacity * line.count * sizeof(double), "the rows", &larger));
        if (matrix->entries)
            memcpy(larger, matrix->entries, lq_matrix_doubles(matrix) * sizeof(double));
        free(matrix->entries);
        matrix->entries = larger;
    }
    memcpy(matrix->entries + matrix->rows++ * line.count, line.numbers,
           line.count * sizeof(double));
    return NULL;
}

/* pandas names its columns 0, 1, 2 and so on, and writes every real number with a point. */
static bool may_be_names(lq_number_line line)
{
    for (size_t j = 0; j < line.count; j++)
        if (line.numbers[j] != (double)j)
            return false;
    return line.count > 2 && !line.has_point;
}

static lq_error read_lines(lq_number_lines *lines, lq_matrix *matrix)
{
    bool named = false;
    for (size_t capacity = 0;;) {
        lq_number_line line;
        LQ_TRY(lq_number_lines_next(lines, &line));
        if (line.count == 0)
            return matrix->rows ? NULL : lq_fail(LQ_FAILURE, "there are no numbers");
        named |= matrix->rows == 0 && may_be_names(line);
        if (named && line.has_point)
            return lq_fail(LQ_FAILURE, "the first row, 0 1 2 ..., may name the columns; if so put "
                                       "# before it, and if not write its 0 as 0.0");
        LQ_TRY(lq_number_line_blame(line, append_row(matrix, &capacity, line)));
    }
}

lq_error lq_read_rows(lq_source *source, lq_matrix *matrix)
{
    *matrix = (lq_matrix){.count = 1};
    lq_number_lines *lines = lq_number_lines_new(source);
    lq_error error = read_lines(lines, matrix);
    lq_number_lines_free(lines);
    return error;
}
