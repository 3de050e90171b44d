/* A line as a comment or as cells. Private to lib/table. */
#ifndef LQ_TABLE_CELLS_H
#define LQ_TABLE_CELLS_H

#include "table/lines.h"
#include "table/reader.h"

/* Separators beside tab, semicolon and comma: any run of blanks, and one that is wider than the
 * single space within a name. */
enum { LQ_BLANKS = ' ', LQ_WIDE_BLANKS = 'W', LQ_MAX_COLUMNS = 1000000 };

/* All zero is empty. The cells point into the line, which splitting leaves unchanged. */
typedef struct {
    lq_cell *cell;
    size_t count, room;
    bool quoted; /* some cell is */
} lq_cells;

/* False if a quote is not closed, or there are more than LQ_MAX_COLUMNS cells. */
bool lq_split(char *text, size_t length, char separator, lq_cells *cells);

/* The same for a line of the file that has `columns` cells and no quote, remark or padding, as
 * most have. False for any other. The cells must have that room already. */
bool lq_split_plain(char *text, char separator, size_t columns, lq_cells *cells);

/* True if there are `columns` cells, and any further ones are empty. */
bool lq_cells_fit(const lq_cells *cells, size_t columns);

/* The count without empty cells at the end. */
size_t lq_cells_width(const lq_cells *cells);

/* Ends each cell with a NUL and undoes doubled quotes, in the line that began at `text`. */
void lq_finish_cells(lq_cells *cells, const char *text);

typedef struct {
    size_t numbers, words, missing, empty; /* the empty ones are among the missing */
    size_t first_number;
    bool assigns; /* a cell is "=" or ends in a colon, as in a title */
} lq_census;

/* Of the cells within the width. NaN counts as a number. */
lq_census lq_take_census(const lq_cells *cells);

typedef enum {
    LQ_LINE_CONTENT,
    LQ_LINE_BLANK, /* also separators alone, and a rule such as ----- */
    LQ_LINE_COMMENT,
    LQ_LINE_HISTORY,
    LQ_LINE_END
} lq_line_kind;

/* For the last three kinds, `comment` is the text after "# ". */
lq_line_kind lq_classify_line(lq_line line, lq_cell *comment);

/* A row without the remark that may follow it. */
lq_line lq_without_remark(lq_line line);

#endif
