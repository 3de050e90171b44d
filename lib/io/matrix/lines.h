/* Text as lines of numbers, which several threads parse ahead of the caller. Blanks, commas or
 * semicolons part the numbers, # or % starts a comment, and lines without a number are left out. */
#ifndef LQ_IO_MATRIX_LINES_H
#define LQ_IO_MATRIX_LINES_H

#include "io/source.h"

#define LQ_BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct lq_lines lq_lines;

typedef struct {
    const double *numbers; /* valid until the next call; they may be NaN or infinite */
    size_t count;          /* 0 at the end */
    uint64_t number;       /* of the line, from 1 */
} lq_line;

/* The source is borrowed. */
LQ_NEVER_NULL lq_lines *lq_lines_new(lq_source *source);
void lq_lines_free(lq_lines *lines);

LQ_CHECKED lq_error lq_lines_next(lq_lines *lines, lq_line *line);

/* Puts "line N" before an error. */
LQ_CHECKED lq_error lq_line_blame(lq_line line, lq_error error);

#endif
