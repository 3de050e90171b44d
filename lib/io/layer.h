/* Private to lib/io: sources stacked on each other, such as a member of a tar in a gzip file. */
#ifndef LQ_IO_LAYER_H
#define LQ_IO_LAYER_H

#include "io/source.h"

enum { LQ_MAX_NESTING = 8 };

typedef struct {
    /* From 1 to `size` bytes, or 0 at the end. */
    lq_error (*pull)(void *state, void *bytes, size_t size, size_t *got);
    void (*release)(void *state); /* or NULL */
    void *state;
} lq_layer;

/* A source of the layer's bytes, which come out of `below`; closing it leaves `below` open. The
 * layer is released even if this fails, as it does beyond LQ_MAX_NESTING. */
LQ_CHECKED lq_error lq_source_stack(lq_source *below, const char *name, lq_layer layer,
                                    lq_source **source);

/* Replaces the source by its decompressed bytes for as long as it starts as compressed data does.
 * Whatever happens, `*source` is the one thing to close. */
LQ_CHECKED lq_error lq_source_decompress(lq_source **source);

/* Consumes some bytes, none only at the end, and shows them until the next call on the source. */
LQ_CHECKED lq_error lq_source_borrow(lq_source *source, const uint8_t **bytes, size_t *size);

/* The bytes behind an open descriptor, as they are. Closing the source leaves it open. */
lq_source *lq_source_of_descriptor(int descriptor, const char *name);

/* For reading past the buffer, once it is empty. Only a plain file or a pipe has a descriptor.
 * A splice moves up to `size` bytes into another pipe by reference, and none if it fails. */
size_t lq_source_buffered(const lq_source *source);
int lq_source_descriptor(const lq_source *source);
bool lq_source_is_pipe(const lq_source *source);
size_t lq_source_splice(lq_source *source, int pipe, size_t size);

/* The error for an input that ends too soon, after `size` bytes. */
LQ_CHECKED lq_error lq_cut_short(uint64_t size);

/* The layer that decompresses `below`, or one with no `pull` if that is not compressed. */
LQ_CHECKED lq_error lq_decompressor(lq_source *below, lq_layer *layer);

#endif
