/* The fixed-size pieces of the stream, as formats/stream.md lays them out. */
#ifndef LQ_IO_STREAM_FRAME_H
#define LQ_IO_STREAM_FRAME_H

#include <stdbool.h>
#include <stdint.h>

#define LQ_STREAM_MAGIC "\x89LQS\r\n\x1a\n"

enum { LQ_STREAM_VERSION = 1, LQ_MAGIC_SIZE = 8, LQ_FRAME_SIZE = 40, LQ_CHUNK_HEAD_SIZE = 24 };
enum { LQ_MAX_CHUNK_SIZE = 16 << 20 };
enum { LQ_FRAME_RECORD = 1, LQ_FRAME_END = 2, LQ_FRAME_CHECKPOINT = 3 };

typedef struct {
    uint16_t version, type;
    uint32_t header_size;
    uint64_t index; /* the number of records before it in its stream */
    uint64_t payload_size;
    uint32_t header_crc;
} lq_frame;

typedef struct {
    uint8_t codec, word_size, rows;
    uint32_t size, stored_size, crc, stored_crc;
} lq_chunk;

/* Each piece ends in a CRC of itself. That of a chunk head goes on from the piece before, so that
 * a chunk cannot change its place; `chain` carries it along. Unpacking is false if it is wrong. */
void lq_frame_pack(const lq_frame *frame, uint32_t *chain, uint8_t bytes[LQ_FRAME_SIZE]);
bool lq_frame_unpack(const uint8_t bytes[LQ_FRAME_SIZE], uint32_t *chain, lq_frame *frame);
void lq_chunk_pack(const lq_chunk *chunk, uint32_t *chain, uint8_t bytes[LQ_CHUNK_HEAD_SIZE]);
bool lq_chunk_unpack(const uint8_t bytes[LQ_CHUNK_HEAD_SIZE], uint32_t *chain, lq_chunk *chunk);

#endif
