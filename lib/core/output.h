/* Where a tool writes: standard output, or a file that appears under its name only when whole. */
#ifndef LQ_CORE_OUTPUT_H
#define LQ_CORE_OUTPUT_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { LQ_TEXT, LQ_BINARY } lq_content;

typedef struct lq_output {
    FILE *file;
    const char *name; /* for messages */
    bool regular;     /* a file on disk, also behind `>`, as against a pipe or a device */
    bool is_pipe;
    char *path;  /* private from here on */
    char *draft; /* the name until it is whole; NULL if written in place */
    bool resumable;
    uint64_t unsynced;
    struct lq_output *next_draft;
} lq_output;

/* `path` is NULL for standard output. A device, a FIFO or an open descriptor (/dev/stderr,
 * /dev/fd/3) is written in place; anything else goes to a temporary file beside it, which an error,
 * SIGINT, SIGTERM, SIGHUP or SIGPIPE removes. Binary content is refused a terminal. */
LQ_CHECKED lq_error lq_output_open(const char *path, lq_content content, lq_output **output);

/* The same, but the draft is PATH.part, which is locked, opened with what it already holds, and
 * kept after a failure unless it is empty. Read it, then call lq_output_keep. `resumable` is false
 * if `path` turns out to be written in place. */
LQ_CHECKED lq_error lq_output_open_resumable(const char *path, lq_content content,
                                             lq_output **output);

/* Cuts a resumable draft down to its first `size` bytes, and goes on writing from there. */
LQ_CHECKED lq_error lq_output_keep(lq_output *output, uint64_t size);

LQ_CHECKED lq_error lq_output_write(lq_output *output, const void *bytes, size_t size);

/* The same, but a pipe is given the pages themselves. Its reader may pass them on in turn, so there
 * is no telling when they have been read: they must never be written to again, only discarded. */
LQ_CHECKED lq_error lq_output_give(lq_output *output, void *bytes, size_t size);

/* Also reports any earlier failure of stdio calls on `file`. */
LQ_CHECKED lq_error lq_output_flush(lq_output *output);

/* Frees the output, which may be NULL. With `error` NULL the file is synced and given its name;
 * otherwise it is abandoned. Returns `error`, or what went wrong in closing. */
LQ_CHECKED lq_error lq_output_close(lq_output *output, lq_error error);

/* NULL for "-", which stands for standard output. */
const char *lq_output_path(const char *name);

#endif
