/* Writes the tables of formats/tables.md: history, a header row, rows of cells, and "# end". */
#ifndef LQ_IO_TABLE_H
#define LQ_IO_TABLE_H

#include "core/output.h"

/* All zero but `output` is a new table. Failures to write surface in lq_output_flush. */
typedef struct {
    lq_output *output;
    bool in_row;
} lq_table;

/* A "# " line, before the header row. */
void lq_table_comment(lq_table *table, const char *line);

/* The header row, from a NULL-terminated list. */
void lq_table_header(lq_table *table, const char *const *columns);

/* Cells. NULL and NaN are written as NA. */
void lq_table_text(lq_table *table, const char *text);
void lq_table_real(lq_table *table, double value);
void lq_table_unsigned(lq_table *table, uint64_t value);
void lq_table_end_row(lq_table *table);

/* Adds "# end" unless there is an `error`, and closes the output as lq_output_close does. */
LQ_CHECKED lq_error lq_table_close(lq_table *table, lq_error error);

#endif
