#include "io/table.h"

#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void lq_table_comment(lq_table *table, const char *line)
{
    char *printable = lq_printable(line);
    fprintf(table->output->file, "# %s\n", printable);
    free(printable);
}

void lq_table_header(lq_table *table, const char *const *columns)
{
    for (; *columns; columns++)
        lq_table_text(table, *columns);
    lq_table_end_row(table);
}

static FILE *next_cell(lq_table *table)
{
    if (table->in_row)
        putc('\t', table->output->file);
    table->in_row = true;
    return table->output->file;
}

void lq_table_text(lq_table *table, const char *text)
{
    FILE *file = next_cell(table);
    char *cell = lq_printable(text ? text : "NA");
    /* Quoted as in CSV where a reader would see a comment or a quotation. */
    bool quoted = strpbrk(cell, "#\"") != NULL;
    if (quoted)
        putc('"', file);
    for (const char *c = cell; *c; c++) {
        if (*c == '"')
            putc('"', file);
        putc(*c, file);
    }
    if (quoted)
        putc('"', file);
    free(cell);
}

void lq_table_real(lq_table *table, double value)
{
    fputs(isnan(value) ? "NA" : lq_real_text(value).text, next_cell(table));
}

void lq_table_unsigned(lq_table *table, uint64_t value)
{
    fprintf(next_cell(table), "%" PRIu64, value);
}

void lq_table_end_row(lq_table *table)
{
    putc('\n', table->output->file);
    table->in_row = false;
}

lq_error lq_table_close(lq_table *table, lq_error error)
{
    if (table->output && !error)
        lq_table_comment(table, "end");
    error = lq_output_close(table->output, error);
    table->output = NULL;
    return error;
}
