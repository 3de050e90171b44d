#include "tests/fuzz/fuzz.h"

#include "io/bytes.h"

#include <libdeflate.h>

static uint32_t seal(uint8_t *at, uint32_t start, const uint8_t *bytes, size_t size)
{
    uint32_t crc = libdeflate_crc32(start, bytes, size);
    lq_store(at, 4, LQ_LITTLE_ENDIAN, crc);
    return crc;
}

/* Makes a record's checksums true, so that its mutations reach the parsers and the decoder behind
 * them. Returns where it ends. */
static size_t seal_record(uint8_t *bytes, size_t size, size_t at)
{
    uint8_t *frame = bytes + at;
    uint64_t header_size = lq_load(frame + 12, 4, LQ_LITTLE_ENDIAN);
    uint64_t payload_size = lq_load(frame + 24, 8, LQ_LITTLE_ENDIAN);
    at += LQ_FRAME_SIZE;
    seal(frame + 32, 0, bytes + at, lq_least(header_size, size - at));
    uint32_t chain = seal(frame + 36, 0, frame, 36);
    at += header_size;
    for (uint64_t done = 0; done < payload_size && at + LQ_CHUNK_HEAD_SIZE <= size;) {
        uint8_t *head = bytes + at;
        uint64_t stored_size = lq_load(head + 8, 4, LQ_LITTLE_ENDIAN);
        at += LQ_CHUNK_HEAD_SIZE;
        seal(head + 16, 0, bytes + at, lq_least(stored_size, size - at));
        if (head[0] == 0)
            memcpy(head + 12, head + 16, 4);
        chain = seal(head + 20, chain, head, 20);
        done += lq_load(head + 4, 4, LQ_LITTLE_ENDIAN);
        at += stored_size;
    }
    return at;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    read_every_way(LQ_STREAM_MAGIC, bytes, size);
    uint8_t *sealed = memcpy(lq_new(size), bytes, size);
    for (size_t at = 0; at + LQ_FRAME_SIZE <= size;)
        at = seal_record(sealed, size, at);
    read_every_way(LQ_STREAM_MAGIC, sealed, size);
    free(sealed);
    return 0;
}
