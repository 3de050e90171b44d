/* Bytes from a file or a pipe, decompressed if they are gzip, xz, zstd or bzip2. Nothing seeks
 * back. Only lq_source_open names the file in its errors; put lq_source_name before the others. */
#ifndef LQ_IO_SOURCE_H
#define LQ_IO_SOURCE_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct lq_source lq_source;

/* `path` is "-" for standard input. A terminal is refused, as a usage error. */
LQ_CHECKED lq_error lq_source_open(const char *path, lq_source **source);

/* What lq_source_open would refuse, found without opening the file or waiting for it. */
LQ_CHECKED lq_error lq_source_check_path(const char *path);

/* NULL is allowed. */
void lq_source_close(lq_source *source);

/* The path, or "standard input". */
const char *lq_source_name(const lq_source *source);

/* Whether reading or unpacking has gone wrong, as against the bytes that came out. */
bool lq_source_has_failed(const lq_source *source);

/* The bytes consumed so far, and those still to come or UINT64_MAX if that is not known. */
uint64_t lq_source_position(const lq_source *source);
uint64_t lq_source_remaining(const lq_source *source);

/* Shows the next `size` bytes, without consuming them. They stay valid until the next call on the
 * source. At the end there are fewer, which is an error only to lq_source_peek_whole. */
LQ_CHECKED lq_error lq_source_peek(lq_source *source, size_t size, const uint8_t **bytes,
                                   size_t *available);
LQ_CHECKED lq_error lq_source_peek_whole(lq_source *source, size_t size, const uint8_t **bytes);
LQ_CHECKED lq_error lq_source_starts_with(lq_source *source, const void *magic, size_t size,
                                          bool *found);

/* Exactly `size` bytes, or an error that says that the input is cut short. A large read goes
 * straight into `bytes`, and a large skip in a plain file seeks. */
LQ_CHECKED lq_error lq_source_read(lq_source *source, void *bytes, size_t size);
LQ_CHECKED lq_error lq_source_skip(lq_source *source, uint64_t size);

/* For text: from 1 to `size` bytes, or 0 at the end. These count as unannounced. */
LQ_CHECKED lq_error lq_source_read_some(lq_source *source, void *bytes, size_t size, size_t *got);

/* Accounts for bytes whose amount no checked header announced. This is the guard against
 * decompression bombs: it fails once they pass 256 MiB plus 200 times the bytes of the file. */
LQ_CHECKED lq_error lq_source_count_unannounced(lq_source *source, uint64_t size);

/* Skips up to `size` unannounced bytes, fewer only at the end. */
LQ_CHECKED lq_error lq_source_pass_over(lq_source *source, uint64_t size);

#endif
