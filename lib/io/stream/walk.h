/* Follows the records and end markers of streams, one frame at a time. */
#ifndef LQ_IO_STREAM_WALK_H
#define LQ_IO_STREAM_WALK_H

#include "io/herald.h"
#include "io/stream/decode.h"

/* All zero but the first three is the start of a file. */
typedef struct {
    lq_source *source;
    lq_payload_use use;
    lq_herald herald;
    uint64_t index; /* the records since the last end marker; a stream is open unless it is 0 */
    bool lost;      /* after damage: the next frame is to be searched for, and may have any index */
    bool newer;     /* the error is about a newer version */
    lq_unread payload;
} lq_walk;

/* Whether a frame comes next, even one with a damaged byte in its magic or cut within it. */
LQ_CHECKED lq_error lq_walk_is_at_frame(lq_walk *walk, bool *at_frame);

/* Reads a frame, and the record behind it if `*found`. */
LQ_CHECKED lq_error lq_walk_step(lq_walk *walk, lq_record *record, bool *found);

#endif
