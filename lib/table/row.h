/* One row of a table, and what its cells and columns mean. */
#ifndef LQ_TABLE_ROW_H
#define LQ_TABLE_ROW_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *text; /* without quotes or surrounding blanks */
    size_t length;
} lq_cell;

/* All of it is valid only while the reader hands it over. */
typedef struct {
    const char *file;
    uint64_t line;
    const lq_cell *cells;
    size_t columns;
    char *const *names;    /* of each column; "" where the header leaves one out */
    bool named;            /* false without a header: the names are then column1, column2, ... */
    bool starts_table;     /* the names and comments are new */
    char *const *comments; /* those above the table, without "# "; NULL-terminated */

    uint64_t point_line, comma_line; /* private: where each decimal mark was first seen */
    bool comma_is_decimal;
} lq_row;

/* A cell as a finite number, or NaN if it is empty or NA. Anything else is an error. */
LQ_CHECKED lq_error lq_row_number(lq_row *row, size_t column, double *value);

/* The same for several cells, and faster. */
LQ_CHECKED lq_error lq_row_numbers(lq_row *row, const size_t *columns, size_t count,
                                   double *values);

/* True if the cell is neither missing nor spelled like a number. */
bool lq_row_holds_word(const lq_row *row, size_t column);

/* The column of that name, in upper or lower case, or -1. */
int lq_row_column(const lq_row *row, const char *name);

/* The length of NAME in NAME_error or "NAME error". 0 for any other name. */
size_t lq_stem_of_error(const char *name);

/* For each column, that of its errors: one with such a name, or else "error" if that is the next,
 * or else -1. The caller frees them. */
int *lq_row_error_columns(const lq_row *row);

/* What follows `prefix` in the last comment that starts with it, or NULL. With "lq-gen " that is
 * the version and the options of that tool. */
const char *lq_row_comment(const lq_row *row, const char *prefix);

#endif
