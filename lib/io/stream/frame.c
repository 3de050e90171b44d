#include "io/stream/frame.h"

#include "io/bytes.h"

#include <libdeflate.h>
#include <string.h>

enum { CRC_SIZE = 4 };

static void put(uint8_t **cursor, int size, uint64_t value)
{
    lq_store(*cursor, size, LQ_LITTLE_ENDIAN, value);
    *cursor += size;
}

static uint64_t take(const uint8_t **cursor, int size)
{
    *cursor += size;
    return lq_load(*cursor - size, size, LQ_LITTLE_ENDIAN);
}

void lq_frame_pack(const lq_frame *frame, uint32_t *chain, uint8_t bytes[LQ_FRAME_SIZE])
{
    uint8_t *cursor = mempcpy(bytes, LQ_STREAM_MAGIC, LQ_MAGIC_SIZE);
    put(&cursor, 2, frame->version);
    put(&cursor, 2, frame->type);
    put(&cursor, 4, frame->header_size);
    put(&cursor, 8, frame->index);
    put(&cursor, 8, frame->payload_size);
    put(&cursor, 4, frame->header_crc);
    *chain = libdeflate_crc32(0, bytes, LQ_FRAME_SIZE - CRC_SIZE);
    put(&cursor, CRC_SIZE, *chain);
}

bool lq_frame_unpack(const uint8_t bytes[LQ_FRAME_SIZE], uint32_t *chain, lq_frame *frame)
{
    const uint8_t *cursor = bytes + LQ_MAGIC_SIZE;
    frame->version = (uint16_t)take(&cursor, 2);
    frame->type = (uint16_t)take(&cursor, 2);
    frame->header_size = (uint32_t)take(&cursor, 4);
    frame->index = take(&cursor, 8);
    frame->payload_size = take(&cursor, 8);
    frame->header_crc = (uint32_t)take(&cursor, 4);
    *chain = libdeflate_crc32(0, bytes, LQ_FRAME_SIZE - CRC_SIZE);
    return take(&cursor, CRC_SIZE) == *chain && memcmp(bytes, LQ_STREAM_MAGIC, LQ_MAGIC_SIZE) == 0;
}

void lq_chunk_pack(const lq_chunk *chunk, uint32_t *chain, uint8_t bytes[LQ_CHUNK_HEAD_SIZE])
{
    uint8_t *cursor = bytes;
    put(&cursor, 1, chunk->codec);
    put(&cursor, 1, chunk->word_size);
    put(&cursor, 1, chunk->rows);
    put(&cursor, 1, 0);
    put(&cursor, 4, chunk->size);
    put(&cursor, 4, chunk->stored_size);
    put(&cursor, 4, chunk->crc);
    put(&cursor, 4, chunk->stored_crc);
    *chain = libdeflate_crc32(*chain, bytes, LQ_CHUNK_HEAD_SIZE - CRC_SIZE);
    put(&cursor, CRC_SIZE, *chain);
}

bool lq_chunk_unpack(const uint8_t bytes[LQ_CHUNK_HEAD_SIZE], uint32_t *chain, lq_chunk *chunk)
{
    const uint8_t *cursor = bytes;
    chunk->codec = (uint8_t)take(&cursor, 1);
    chunk->word_size = (uint8_t)take(&cursor, 1);
    chunk->rows = (uint8_t)take(&cursor, 1);
    cursor++;
    chunk->size = (uint32_t)take(&cursor, 4);
    chunk->stored_size = (uint32_t)take(&cursor, 4);
    chunk->crc = (uint32_t)take(&cursor, 4);
    chunk->stored_crc = (uint32_t)take(&cursor, 4);
    *chain = libdeflate_crc32(*chain, bytes, LQ_CHUNK_HEAD_SIZE - CRC_SIZE);
    return take(&cursor, CRC_SIZE) == *chain;
}
