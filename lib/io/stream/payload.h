/* Reads the chunks of one record, on several threads. */
#ifndef LQ_IO_STREAM_PAYLOAD_H
#define LQ_IO_STREAM_PAYLOAD_H

#include "io/record.h"
#include "io/source.h"
#include "io/stream/encode.h"

typedef enum {
    LQ_LEAVE_PAYLOAD,   /* makes it the record's `unread` */
    LQ_SKIP_PAYLOAD,    /* checks only the chunk heads */
    LQ_CHECK_PAYLOAD,   /* also the stored bytes, without decoding them */
    LQ_VERIFY_PAYLOAD,  /* decodes and checks everything, and keeps nothing */
    LQ_DECODE_PAYLOAD,  /* the same, into the record's payload */
    LQ_SALVAGE_PAYLOAD, /* the same, but consumes no bytes that fail their check */
} lq_payload_use;

/* A payload that comes next in a source. */
typedef struct lq_unread {
    lq_source *source; /* NULL once reading has begun */
    uint64_t size;
    uint32_t chain;
    bool is_field, may_be_open;
    lq_shape shape;
    bool is_to_blame; /* for the error of lq_forward_payload, as against the output */
} lq_unread;

LQ_CHECKED lq_error lq_read_payload(lq_unread *unread, lq_payload_use use, lq_record *record);

/* Writes each chunk as soon as it has been verified, and the last one only when all have. So damage
 * leaves a record that is cut short. `checksum` receives that of lq_record_checksum. */
LQ_CHECKED lq_error lq_forward_payload(lq_unread *unread, lq_chunk_writer *writer,
                                       uint64_t *checksum);

#endif
