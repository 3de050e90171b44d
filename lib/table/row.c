#include "table/row.h"

#include "core/memory.h"
#include "core/text.h"
#include "table/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static lq_error note_decimal_mark(lq_row *row, lq_cell cell, char mark)
{
    uint64_t *first = mark == '.' ? &row->point_line : &row->comma_line;
    uint64_t other = mark == '.' ? row->comma_line : row->point_line;
    if (other)
        return lq_fail(LQ_FAILURE,
                       "%.40s has a %s, but a number in line %" PRIu64 " has a %s; one of them may "
                       "separate thousands",
                       cell.text, mark == '.' ? "point" : "comma", other,
                       mark == '.' ? "comma" : "point");
    *first = *first ? *first : row->line;
    row->comma_is_decimal |= mark == ',' && !lq_may_group_thousands(cell);
    return NULL;
}

static lq_error read_any_number(lq_row *row, size_t column, double *value)
{
    lq_cell cell = row->cells[column];
    lq_cell_value read = lq_read_cell(cell);
    *value = read.value;
    if (read.kind == LQ_CELL_WORD || read.kind == LQ_CELL_NOT_FINITE)
        return lq_fail(LQ_FAILURE, "%s: '%.40s' is not a %s", row->names[column], cell.text,
                       read.kind == LQ_CELL_WORD ? "number"
                                                 : "finite number; a missing value is NA");
    if (read.decimal_mark == ',' || (read.decimal_mark && !row->point_line))
        return note_decimal_mark(row, cell, read.decimal_mark);
    return NULL;
}

lq_error lq_row_numbers(lq_row *row, const size_t *columns, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++) {
        if (row->point_line)
            i += lq_read_decimals(row->cells, columns + i, count - i, values + i);
        if (i < count)
            LQ_TRY(read_any_number(row, columns[i], &values[i]));
    }
    return NULL;
}

lq_error lq_row_number(lq_row *row, size_t column, double *value)
{
    return lq_row_numbers(row, &column, 1, value);
}

bool lq_row_holds_word(const lq_row *row, size_t column)
{
    return lq_read_cell(row->cells[column]).kind == LQ_CELL_WORD;
}

int lq_row_column(const lq_row *row, const char *name)
{
    int exact = lq_find_name((const char *const *)row->names, name);
    for (size_t i = 0; exact < 0 && i < row->columns; i++)
        if (strcasecmp(row->names[i], name) == 0)
            return (int)i;
    return exact;
}

size_t lq_stem_of_error(const char *name)
{
    size_t length = strlen(name), stem = length - strlen("_error");
    bool fits = length > strlen("_error") && strchr("_ ", name[stem]) &&
                strcasecmp(name + stem + 1, "error") == 0;
    return fits ? stem : 0;
}

/* The column of which this one holds the errors by its name, or -1. It is mostly the one before. */
static int owner_of_errors(const lq_row *row, size_t column)
{
    size_t stem = lq_stem_of_error(row->names[column]);
    if (stem == 0)
        return -1;
    char *name = lq_format("%.*s", (int)stem, row->names[column]);
    int owner = column > 0 && strcmp(row->names[column - 1], name) == 0 ? (int)column - 1
                                                                        : lq_row_column(row, name);
    free(name);
    return owner;
}

int *lq_row_error_columns(const lq_row *row)
{
    int *errors = lq_new(row->columns * sizeof *errors), plain = lq_row_column(row, "error");
    for (size_t i = 0; i < row->columns; i++)
        errors[i] = (int)i + 1 == plain ? plain : -1;
    for (size_t i = row->columns; i-- > 0;) {
        int owner = owner_of_errors(row, i);
        if (owner >= 0)
            errors[owner] = (int)i;
    }
    return errors;
}

const char *lq_row_comment(const lq_row *row, const char *prefix)
{
    const char *found = NULL;
    for (char *const *comment = row->comments; *comment; comment++)
        if (strncmp(*comment, prefix, strlen(prefix)) == 0)
            found = *comment + strlen(prefix);
    return found;
}
