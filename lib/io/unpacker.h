/* Private to lib/io: a libarchive reader that is fed from a source. */
#ifndef LQ_IO_UNPACKER_H
#define LQ_IO_UNPACKER_H

#include "io/layer.h"

#include <archive.h>

typedef struct {
    struct archive *archive; /* to be told its formats and filters before it starts */
    lq_source *source;       /* not owned */
    const char *what;        /* for messages: "xz data", "tar archive" */
    lq_error error;          /* of the source, kept while libarchive unwinds */
    size_t trailing_zeros;   /* at the end of what was fed so far */
    bool started;
} lq_unpacker;

lq_unpacker *lq_unpacker_new(lq_source *source, const char *what);
void lq_unpacker_free(void *state);

/* Moves to the next entry, or sets `*entry` to NULL after the last. */
LQ_CHECKED lq_error lq_unpacker_next(lq_unpacker *unpacker, struct archive_entry **entry);

/* The `pull` of a layer: the bytes of the present entry. */
LQ_CHECKED lq_error lq_unpacker_pull(void *state, void *bytes, size_t size, size_t *got);

#endif
