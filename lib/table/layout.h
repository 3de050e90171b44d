/* Finds where a table starts, what separates its cells and what its columns are called. Private
 * to lib/table. */
#ifndef LQ_TABLE_LAYOUT_H
#define LQ_TABLE_LAYOUT_H

#include "table/cells.h"

typedef struct {
    size_t first_row; /* how many lines ahead; with no columns, where the file ends */
    char separator;
    size_t columns;
    char **names;    /* NULL-terminated */
    char *header;    /* the line that gave them, or NULL */
    uint64_t line;   /* of the header, else of the first row */
    bool in_comment; /* the header is one */
} lq_layout;

/* Looks ahead and drops no line. Errors name a line. Clear the layout also after one. */
LQ_CHECKED lq_error lq_find_layout(lq_lines *lines, lq_cells *scratch, lq_layout *layout);

/* Names the columns of `layout` by a comment before its first row, if one has a word for each. */
bool lq_name_from_comments(lq_lines *lines, lq_cells *scratch, lq_layout *layout);

bool lq_layouts_share_a_name(const lq_layout *a, const lq_layout *b);

/* Splits a row of the table. False if it has another number of cells. */
bool lq_split_row(const lq_layout *layout, lq_line line, lq_cells *cells);

/* The error for a row that does not split so. */
LQ_CHECKED lq_error lq_refuse_row(const lq_layout *layout, lq_line line, lq_cells *scratch);

void lq_clear_layout(lq_layout *layout);

#endif
