/* A file as lines of UTF-8, with look-ahead. */
#ifndef LQ_TABLE_LINES_H
#define LQ_TABLE_LINES_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* So many bytes before and after each line may be read, whatever they hold. */
enum { LQ_LINE_MARGIN = 64 };

typedef struct {
    char *text; /* NUL-terminated; NULL past the end or a failure */
    size_t length;
    bool marked;       /* it began with a byte-order mark, so a file began here */
    uint64_t number;   /* between the flags, since one load of both would stall */
    bool unterminated; /* the last line, and without a line end */
} lq_line;

typedef struct lq_lines lq_lines;

LQ_CHECKED lq_error lq_lines_open(const char *path, lq_lines **lines);
const char *lq_lines_name(const lq_lines *lines);

/* The line `ahead` places after the last one dropped. Asking for a line further on than any
 * asked for before may move the text of the others. */
lq_line lq_lines_peek(lq_lines *lines, size_t ahead);
void lq_lines_drop(lq_lines *lines, size_t count);

/* Frees the lines. Returns a failure to read them, or else `error`, after the file's name. */
LQ_CHECKED lq_error lq_lines_close(lq_lines *lines, lq_error error);

#endif
