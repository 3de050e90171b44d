/* Writes the pieces of a stream. */
#ifndef LQ_IO_STREAM_ENCODE_H
#define LQ_IO_STREAM_ENCODE_H

#include "core/output.h"
#include "io/record.h"
#include "io/stream/frame.h"

/* `type` is LQ_FRAME_RECORD or LQ_FRAME_CHECKPOINT, and `index` the number of records before. */
LQ_CHECKED lq_error lq_write_record(lq_output *output, const lq_record *record, uint16_t type,
                                    uint64_t index, bool packed);

/* The same for LQ_FRAME_RECORD, but it leaves the payload's content unspecified: a pipe is given
 * the pages, not a copy. */
LQ_CHECKED lq_error lq_give_record(lq_output *output, lq_record *record, uint64_t index,
                                   bool packed);

LQ_CHECKED lq_error lq_write_end_marker(lq_output *output, uint64_t count);

/* For a record whose chunks the caller writes, each after its head. */
typedef struct {
    lq_output *output;
    lq_chunk wanted; /* as for lq_encode_chunk */
    uint32_t chain;
} lq_chunk_writer;

/* `frame` has the type, the index and the size of the payload. */
LQ_CHECKED lq_error lq_write_header(lq_output *output, const lq_record *record, lq_frame frame,
                                    bool packed, lq_chunk_writer *writer);
LQ_CHECKED lq_error lq_write_chunk_head(lq_chunk_writer *writer, const lq_chunk *chunk);

#endif
