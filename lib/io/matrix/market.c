#include "core/text.h"
#include "io/digits.h"
#include "io/matrix/formats.h"
#include "io/matrix/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COORDINATE, ARRAY };
enum { REAL, COMPLEX, INTEGER, PATTERN };
enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN };
enum { BANNER_REACH = 1024 };

static const char *const objects[] = {"matrix", NULL};
static const char *const layouts[] = {"coordinate", "array", NULL};
static const char *const fields[] = {"real", "complex", "integer", "pattern", NULL};
static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                         NULL};

typedef struct {
    int layout, field, symmetry;
    size_t expected; /* entries in the file */
    lq_matrix *matrix;
} market;

/* What follows "%%MatrixMarket" on its line, in lower case; NULL if the text starts otherwise. A
 * banner behind other comments counts, or its sizes would be taken for a row of a plain matrix. */
static lq_error find_banner(lq_source *source, char **banner)
{
    static const char mark[] = "%matrixmarket";
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(source, BANNER_REACH, &bytes, &size));
    char text[BANNER_REACH + 1] = {0};
    for (size_t i = 0; i < size; i++)
        text[i] = (char)tolower(bytes[i]);
    const char *rest = strstr(text, mark);
    rest = rest ? rest + strlen(mark) : NULL;
    *banner = rest ? lq_format("%.*s", (int)strcspn(rest, "\r\n"), rest) : NULL;
    return NULL;
}

lq_error lq_source_is_market(lq_source *source, bool *is_market)
{
    char *banner = NULL;
    LQ_TRY(find_banner(source, &banner));
    *is_market = banner != NULL;
    free(banner);
    return NULL;
}

static lq_error parse_banner(char *banner, market *m)
{
    int object;
    const char *const *choices[] = {objects, layouts, fields, symmetries};
    int *targets[] = {&object, &m->layout, &m->field, &m->symmetry};
    for (int i = 0; i < 4; i++) {
        const char *word = strtok_r(banner, " \t", &banner);
        lq_error error = lq_parse_choice(choices[i], word ? word : "", targets[i]);
        if (error) {
            error->status = LQ_FAILURE;
            return error;
        }
    }
    if (m->field == PATTERN && m->layout == ARRAY)
        return lq_fail(LQ_FAILURE, "an array cannot be a pattern");
    return NULL;
}

static lq_error take_sizes(market *m, lq_number_line line)
{
    size_t wanted = m->layout == ARRAY ? 2 : 3;
    if (line.count != wanted)
        return lq_fail(LQ_FAILURE, "expected the numbers of %s",
                       m->layout == ARRAY ? "rows and columns" : "rows, columns and entries");
    for (size_t i = 0; i < wanted; i++)
        if (!(line.numbers[i] >= 0 && line.numbers[i] < 0x1p53) || fmod(line.numbers[i], 1) != 0)
            return lq_fail(LQ_FAILURE, "%g is not a size", line.numbers[i]);
    size_t rows = (size_t)line.numbers[0], columns = (size_t)line.numbers[1];
    if (m->symmetry != GENERAL && rows != columns)
        return lq_fail(LQ_FAILURE, "a %s matrix cannot be %zu x %zu", symmetries[m->symmetry], rows,
                       columns);
    *m->matrix = (lq_matrix){1, rows, columns, m->field == COMPLEX, NULL, NULL};
    LQ_TRY(lq_matrix_allocate(m->matrix));
    m->expected = m->layout == COORDINATE  ? (size_t)line.numbers[2]
                  : m->symmetry == GENERAL ? rows * columns
                  : m->symmetry == SKEW    ? rows * (rows - 1) / 2
                                           : rows * (rows + 1) / 2;
    return NULL;
}

static double *entry_at(const lq_matrix *matrix, size_t row, size_t column)
{
    return matrix->entries + (row * matrix->columns + column) * (matrix->is_complex ? 2 : 1);
}

static void set_entry(const lq_matrix *matrix, size_t row, size_t column, double re, double im)
{
    entry_at(matrix, row, column)[matrix->is_complex] = im;
    entry_at(matrix, row, column)[0] = re;
}

static lq_error put_entry(const market *m, size_t row, size_t column, const double *numbers)
{
    double re = m->field == PATTERN ? 1 : numbers[0], im = m->field == COMPLEX ? numbers[1] : 0;
    if (!isfinite(re) || !isfinite(im))
        return lq_refuse_entry(row, column, isfinite(re) ? im : re);
    if (m->field == INTEGER && re != floor(re))
        return lq_fail(LQ_FAILURE, "the header says integer, but an entry is %s",
                       lq_real_text(re).text);
    set_entry(m->matrix, row, column, re, im);
    if (m->symmetry == GENERAL)
        return NULL;
    double mirror_re = m->symmetry == SKEW ? -re : re;
    double mirror_im = m->symmetry == SYMMETRIC ? im : -im;
    if (row == column && (mirror_re != re || mirror_im != im))
        return lq_fail(LQ_FAILURE, "the header says %s, but the diagonal is not %s in row %zu",
                       symmetries[m->symmetry], m->symmetry == SKEW ? "zero" : "real", row + 1);
    set_entry(m->matrix, column, row, mirror_re, mirror_im);
    return NULL;
}

static lq_error index_from(double number, const char *what, size_t limit, size_t *index)
{
    *index = number >= 1 && number <= (double)limit ? (size_t)number - 1 : 0;
    if ((double)*index + 1 == number && limit > 0)
        return NULL;
    return lq_fail(LQ_FAILURE, "%s %s is %s 1..%zu", what, lq_real_text(number).text,
                   number == floor(number) ? "outside" : "not one of", limit);
}

/* Programs differ on whether a repeated entry adds or replaces. Those not yet given are NaN. */
static lq_error put_coordinate(const market *m, const double *numbers)
{
    size_t row, column;
    LQ_TRY(index_from(numbers[0], "row", m->matrix->rows, &row));
    LQ_TRY(index_from(numbers[1], "column", m->matrix->columns, &column));
    if (!isnan(*entry_at(m->matrix, row, column)))
        return lq_fail(LQ_FAILURE, "the entry in row %zu, column %zu%s was given before", row + 1,
                       column + 1, m->symmetry == GENERAL ? "" : ", or its mirror image,");
    return put_entry(m, row, column, numbers + 2);
}

/* An array goes down each column, and a symmetry leaves out what is above the diagonal. */
static size_t first_row(const market *m, size_t column)
{
    return m->symmetry == GENERAL ? 0 : m->symmetry == SKEW ? column + 1 : column;
}

static lq_error read_entries(const market *m, lq_number_lines *lines)
{
    size_t wanted =
        (m->layout == COORDINATE ? 2 : 0) + (m->field != PATTERN) + (m->field == COMPLEX);
    size_t column = 0, row = first_row(m, 0);
    for (size_t count = 0;; count++) {
        lq_number_line line;
        lq_error error;
        LQ_TRY(lq_number_lines_next(lines, &line));
        if (line.count == 0 && count == m->expected)
            return NULL;
        if (line.count == 0)
            return lq_fail(LQ_FAILURE, "the header promises %zu entries, but there are %zu",
                           m->expected, count);
        if (count == m->expected)
            error = lq_fail(LQ_FAILURE, "the header promises only %zu entries", m->expected);
        else if (line.count != wanted)
            error = lq_fail(LQ_FAILURE, "%s %s needs %zu on a line, and this one has %zu numbers",
                            layouts[m->layout], fields[m->field], wanted, line.count);
        else if (m->layout == COORDINATE)
            error = put_coordinate(m, line.numbers);
        else
            error = put_entry(m, row++, column, line.numbers);
        LQ_TRY(lq_number_line_blame(line, error));
        if (row == m->matrix->rows)
            row = first_row(m, ++column);
    }
}

static lq_error read_body(market *m, lq_number_lines *lines)
{
    lq_number_line line;
    LQ_TRY(lq_number_lines_next(lines, &line));
    if (line.count == 0)
        return lq_fail(LQ_FAILURE, "the line of sizes is missing");
    LQ_TRY(lq_number_line_blame(line, take_sizes(m, line)));
    bool has_gaps = m->layout == COORDINATE || m->symmetry == SKEW;
    size_t size = has_gaps ? lq_matrix_doubles(m->matrix) : 0;
    double *entries = m->matrix->entries;
    for (size_t i = 0; i < size; i++)
        entries[i] = NAN;
    LQ_TRY(read_entries(m, lines));
    for (size_t i = 0; i < size; i++)
        entries[i] = isnan(entries[i]) ? 0 : entries[i];
    return NULL;
}

lq_error lq_read_market(lq_source *source, lq_matrix *matrix)
{
    market m = {.matrix = matrix};
    char *banner = NULL;
    LQ_TRY(find_banner(source, &banner));
    lq_error error = lq_error_at(parse_banner(banner, &m), "the Matrix Market header");
    free(banner);
    LQ_TRY(error);
    lq_number_lines *lines = lq_number_lines_new(source);
    error = read_body(&m, lines);
    lq_number_lines_free(lines);
    return error;
}

static char *format_entry(const void *context, size_t index, char *end)
{
    const lq_matrix *matrix = context;
    const double *entry = entry_at(matrix, index % matrix->rows, index / matrix->rows);
    for (int part = 0; part <= matrix->is_complex; part++) {
        if (matrix->low)
            end = lq_put_extended(end, (lq_wide)entry[part] +
                                           matrix->low[entry + part - matrix->entries]);
        else
            end = lq_put_double(end, entry[part]);
        *end++ = part < matrix->is_complex ? ' ' : '\n';
    }
    return end;
}

lq_error lq_write_market(lq_output *output, const lq_matrix *matrix, const lq_header *header)
{
    fprintf(output->file, "%%%%MatrixMarket matrix array %s general\n", fields[matrix->is_complex]);
    for (size_t i = 0; i < header->history_count; i++) {
        char *line = lq_printable(header->history[i]);
        fprintf(output->file, "%% %s\n", line);
        free(line);
    }
    fprintf(output->file, "%zu %zu\n", matrix->rows, matrix->columns);
    return lq_write_lines(output, matrix->rows * matrix->columns, format_entry, matrix);
}
