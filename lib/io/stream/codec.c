#include "io/stream/codec.h"

#include "core/memory.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

void lq_coder_free(lq_coder *coder)
{
    free(coder->stored);
    *coder = (lq_coder){0};
}

uint8_t *lq_coder_room(lq_coder *coder, size_t size)
{
    if (size > coder->stored_capacity || !coder->stored)
        coder->stored = lq_resize(coder->stored, coder->stored_capacity = size);
    return coder->stored;
}

const uint8_t *lq_encode_chunk(lq_coder *coder, const uint8_t *bytes, lq_chunk *chunk)
{
    (void)coder;
    uint32_t size = chunk->size, crc = libdeflate_crc32(0, bytes, size);
    if (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0)
        *chunk = (lq_chunk){LQ_CHUNK_ZEROS, .size = size, .crc = crc};
    else
        *chunk = (lq_chunk){LQ_CHUNK_PLAIN, 0, 0, size, size, crc, crc};
    return bytes;
}

lq_error lq_check_chunk(const lq_chunk *chunk)
{
    if (chunk->codec > LQ_CHUNK_ZEROS)
        return lq_fail(LQ_FAILURE, "codec %d is unknown; it needs a newer lq", chunk->codec);
    bool valid = chunk->size > 0 && chunk->size <= LQ_MAX_CHUNK_SIZE &&
                 chunk->stored_size == (chunk->codec == LQ_CHUNK_PLAIN ? chunk->size : 0);
    return valid ? NULL : lq_fail(LQ_FAILURE, "its sizes are impossible");
}

lq_error lq_decode_chunk(lq_coder *coder, const lq_chunk *chunk, const uint8_t *stored,
                         uint8_t *bytes)
{
    (void)coder;
    (void)stored;
    memset(bytes, 0, chunk->size);
    if (libdeflate_crc32(0, bytes, chunk->size) != chunk->crc)
        return lq_fail(LQ_FAILURE, "checksum mismatch after decoding");
    return NULL;
}
