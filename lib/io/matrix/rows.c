#include "core/memory.h"
#include "io/matrix/formats.h"
#include "io/matrix/lines.h"

#include <stdlib.h>
#include <string.h>

static lq_error append_row(lq_matrix *matrix, size_t *capacity, lq_line line)
{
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

static lq_error read_lines(lq_lines *lines, lq_matrix *matrix)
{
    for (size_t capacity = 0;;) {
        lq_line line;
        LQ_TRY(lq_lines_next(lines, &line));
        if (line.count == 0)
            return matrix->rows ? NULL : lq_fail(LQ_FAILURE, "there are no numbers");
        LQ_TRY(lq_line_blame(line, append_row(matrix, &capacity, line)));
    }
}

lq_error lq_read_rows(lq_source *source, lq_matrix *matrix)
{
    *matrix = (lq_matrix){.count = 1};
    lq_lines *lines = lq_lines_new(source);
    lq_error error = read_lines(lines, matrix);
    lq_lines_free(lines);
    return error;
}
