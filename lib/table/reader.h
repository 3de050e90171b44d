/* Reads tables of text row by row, as lq writes them and as people save them: formats/tables.md
 * has the rules. Memory does not grow with the number of rows. */
#ifndef LQ_TABLE_READER_H
#define LQ_TABLE_READER_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *text; /* without quotes or surrounding blanks */
    size_t length;
} lq_cell;

/* All of it is valid only until the callback returns. */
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

typedef lq_error (*lq_row_taker)(lq_row *row, void *context);

/* Calls `take` with each row of each file in a NULL-terminated list; "-" is standard input. An
 * error of `take` comes back with the file and line before it. A table of lq's that has no end
 * is an error, or with `partial` a warning. */
LQ_CHECKED lq_error lq_read_tables(const char *const *paths, bool partial, lq_row_taker take,
                                   void *context);

/* A cell as a finite number, or NaN if it is empty or NA. Anything else is an error. */
LQ_CHECKED lq_error lq_row_number(lq_row *row, size_t column, double *value);

/* The same for several cells, and faster. */
LQ_CHECKED lq_error lq_row_numbers(lq_row *row, const size_t *columns, size_t count,
                                   double *values);

/* True if the cell is neither missing nor spelled like a number. */
bool lq_row_holds_word(const lq_row *row, size_t column);

/* The column of that name, in upper or lower case, or -1. */
int lq_row_column(const lq_row *row, const char *name);

/* The errors of a column: NAME_error or "NAME error", or "error" if that is the next. Else -1. */
int lq_row_error_column(const lq_row *row, size_t column);

/* What follows `prefix` in the last comment that starts with it, or NULL. With "lq-gen " that is
 * the version and the options of that tool. */
const char *lq_row_comment(const lq_row *row, const char *prefix);

#endif
