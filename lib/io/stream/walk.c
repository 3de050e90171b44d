#include "io/stream/walk.h"

#include <inttypes.h>

lq_error lq_walk_is_at_frame(lq_walk *walk, bool *at_frame)
{
    const uint8_t *bytes;
    size_t size, wrong = 0;
    LQ_TRY(lq_source_peek(walk->source, LQ_MAGIC_SIZE, &bytes, &size));
    for (size_t i = 0; i < size; i++)
        wrong += bytes[i] != (uint8_t)LQ_STREAM_MAGIC[i];
    *at_frame = size > 0 && wrong <= (size == LQ_MAGIC_SIZE);
    return NULL;
}

static lq_error no_end_marker(void)
{
    return lq_fail(LQ_FAILURE, "the stream is cut short: it has no end marker");
}

static lq_error check_place(const lq_walk *walk, const lq_frame *frame)
{
    if (frame->type == LQ_FRAME_CHECKPOINT || (frame->index == 0 && walk->index > 0))
        return no_end_marker();
    if (frame->index != walk->index)
        return lq_fail(LQ_FAILURE,
                       "records are missing or out of order: %" PRIu64
                       " came before this place in the stream, not %" PRIu64,
                       walk->index, frame->index);
    return NULL;
}

/* A whole frame in the wrong place is not consumed, so that a salvage can start from it. */
static lq_error take_frame(lq_walk *walk, lq_frame *frame, uint32_t *chain)
{
    lq_error error = lq_peek_frame(walk->source, frame, chain);
    walk->newer = frame->version > LQ_STREAM_VERSION;
    if (!error && !walk->lost)
        LQ_TRY(check_place(walk, frame));
    if (error)
        return lq_first_error(error, lq_source_pass_over(walk->source, 1));
    walk->lost = frame->type == LQ_FRAME_CHECKPOINT;
    walk->index = frame->type == LQ_FRAME_END ? 0 : frame->index + 1;
    return lq_source_pass_over(walk->source, LQ_FRAME_SIZE);
}

lq_error lq_walk_step(lq_walk *walk, lq_record *record, bool *found)
{
    const uint8_t *bytes;
    size_t size;
    *found = false;
    if (walk->lost)
        LQ_TRY(lq_find_frame(walk->source));
    LQ_TRY(lq_source_peek(walk->source, 1, &bytes, &size));
    if (size == 0 && !walk->lost)
        return no_end_marker();
    if (size == 0) {
        *walk = (lq_walk){.source = walk->source, .use = walk->use, .herald = walk->herald};
        return NULL;
    }
    lq_frame frame;
    uint32_t chain;
    LQ_TRY(take_frame(walk, &frame, &chain));
    if (frame.type != LQ_FRAME_RECORD)
        return NULL;
    LQ_TRY(lq_read_header(walk->source, &frame, chain, record, &walk->payload));
    if (walk->payload.is_field)
        lq_announce(walk->herald, walk->payload.shape.extents);
    LQ_TRY(lq_read_payload(&walk->payload, walk->use, record));
    *found = true;
    return NULL;
}
