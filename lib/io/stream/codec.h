/* Turns one chunk of a payload into the bytes that the stream stores, and back, without loss. */
#ifndef LQ_IO_STREAM_CODEC_H
#define LQ_IO_STREAM_CODEC_H

#include "core/error.h"
#include "io/stream/frame.h"
#include "io/stream/planes.h"

#include <stddef.h>

enum { LQ_CHUNK_PLAIN, LQ_CHUNK_ZEROS, LQ_CHUNK_PLANES, LQ_CHUNK_SU3 };

/* The work space of one thread. All zero is a new one. */
typedef struct {
    lq_plane_coder planes;
    uint8_t *stored, *words;
    size_t stored_capacity, words_capacity;
} lq_coder;

void lq_coder_free(lq_coder *coder);

/* Room for a chunk's stored bytes, until the coder is next used. */
uint8_t *lq_coder_room(lq_coder *coder, size_t size);

lq_chunk lq_plain_chunk(uint32_t size, uint32_t crc);

/* `wanted` has the codec to try, with its word size and rows. A simpler one is taken if that does
 * not suit. Returns the bytes to store, and their head in `chunk`. */
const uint8_t *lq_encode_chunk(lq_coder *coder, lq_chunk wanted, const uint8_t *bytes,
                               uint32_t size, lq_chunk *chunk);

/* Whether a chunk head makes sense, which the next function relies on. */
LQ_CHECKED lq_error lq_check_chunk(const lq_chunk *chunk);

/* For any codec but the plain one. Checks the decoded bytes against their CRC. */
LQ_CHECKED lq_error lq_decode_chunk(lq_coder *coder, const lq_chunk *chunk, const uint8_t *stored,
                                    uint8_t *bytes);

#endif
