/* Reads the frames and headers of a stream. */
#ifndef LQ_IO_STREAM_DECODE_H
#define LQ_IO_STREAM_DECODE_H

#include "io/stream/payload.h"

/* Whether the bytes are the magic, or the start of it if there are fewer. */
bool lq_starts_as_frame(const uint8_t *bytes, size_t size);

/* Fails unless a whole frame comes next, of a version and type that this lq knows. After a failure
 * `frame->version` is above LQ_STREAM_VERSION just if that was the cause. It consumes nothing. */
LQ_CHECKED lq_error lq_peek_frame(lq_source *source, lq_frame *frame, uint32_t *chain);

/* Shows bytes without consuming them, and says if they have this CRC. Those that do not may be
 * looked at again from a later frame, so they count against the source's limit. */
LQ_CHECKED lq_error lq_peek_checked(lq_source *source, size_t size, uint32_t crc,
                                    const uint8_t **bytes, bool *intact);

/* The header that follows the frame of a record or checkpoint. */
LQ_CHECKED lq_error lq_read_header(lq_source *source, const lq_frame *frame, uint32_t chain,
                                   lq_record *record, lq_unread *payload);

/* A frame, and unless it is an end marker its header and payload. */
LQ_CHECKED lq_error lq_read_record(lq_source *source, lq_payload_use use, lq_frame *frame,
                                   lq_record *record);

/* Passes over bytes until a whole frame comes next, or nothing does. */
LQ_CHECKED lq_error lq_find_frame(lq_source *source);

#endif
