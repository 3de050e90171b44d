/* Reads tables of text row by row, as lq writes them and as people save them: formats/tables.md
 * has the rules. Memory does not grow with the number of rows. */
#ifndef LQ_TABLE_READER_H
#define LQ_TABLE_READER_H

#include "table/row.h"

typedef lq_error (*lq_row_taker)(lq_row *row, void *context);

/* Calls `take` with each row of each file in a NULL-terminated list; "-" is standard input. An
 * error of `take` comes back with the file and line before it. A table of lq's that has no end
 * is an error, or with `partial` a warning. */
LQ_CHECKED lq_error lq_read_tables(const char *const *paths, bool partial, lq_row_taker take,
                                   void *context);

#endif
