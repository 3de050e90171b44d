/* Many lines of numbers as text, which several threads format. */
#ifndef LQ_IO_DIGITS_H
#define LQ_IO_DIGITS_H

#include "core/output.h"
#include "core/wide.h"

enum { LQ_MAX_NUMBER_SIZE = 42, LQ_MAX_LINE_SIZE = 192 };

/* These write at `end` and return the new end: 17 digits, which read back exactly, or 32. */
char *lq_put_double(char *end, lq_wide value);
char *lq_put_extended(char *end, lq_wide value);

/* Puts line `index`, with its line feed, at `end`, and returns the new end. */
typedef char *lq_line_formatter(const void *context, size_t index, char *end);

LQ_CHECKED lq_error lq_write_lines(lq_output *output, size_t count, lq_line_formatter *format,
                                   const void *context);

#endif
