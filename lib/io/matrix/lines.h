/* Text as lines of numbers, which several threads parse ahead of the caller. Blanks, commas or
 * semicolons part the numbers, # or % starts a comment, and lines without a number are left out. */
#ifndef LQ_IO_MATRIX_LINES_H
#define LQ_IO_MATRIX_LINES_H

#include "io/source.h"

typedef struct lq_number_lines lq_number_lines;

typedef struct {
    const double *numbers; /* valid until the next call; they may be NaN or infinite */
    size_t count;          /* 0 at the end */
    uint64_t number;       /* of the line, from 1 */
    bool has_point;        /* some number is written with a decimal point */
    bool has_gap;          /* two tabs, as around an empty cell, stand between two numbers */
} lq_number_line;

/* The source is borrowed. */
LQ_NEVER_NULL lq_number_lines *lq_number_lines_new(lq_source *source);
void lq_number_lines_free(lq_number_lines *lines);

LQ_CHECKED lq_error lq_number_lines_next(lq_number_lines *lines, lq_number_line *line);

/* Puts "line N" before an error. */
LQ_CHECKED lq_error lq_number_line_blame(lq_number_line line, lq_error error);

#endif
