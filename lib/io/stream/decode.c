#include "io/stream/decode.h"

#include "io/bytes.h"
#include "io/crc.h"
#include "io/search.h"

#include <inttypes.h>
#include <string.h>

bool lq_starts_as_frame(const uint8_t *bytes, size_t size)
{
    return size > 0 && memcmp(bytes, LQ_STREAM_MAGIC, lq_least(size, LQ_MAGIC_SIZE)) == 0;
}

lq_error lq_peek_frame(lq_source *source, lq_frame *frame, uint32_t *chain)
{
    const uint8_t *bytes;
    lq_frame read;
    *frame = (lq_frame){0};
    LQ_TRY(lq_source_peek_whole(source, LQ_FRAME_SIZE, &bytes));
    if (!lq_frame_unpack(bytes, chain, &read))
        return lq_fail(LQ_FAILURE, "checksum mismatch in the frame at byte %" PRIu64,
                       lq_source_position(source));
    *frame = read;
    if (frame->version > LQ_STREAM_VERSION)
        return lq_fail(LQ_FAILURE, "stream version %d is newer than this lq, which reads up to %d",
                       frame->version, LQ_STREAM_VERSION);
    bool has_content = frame->type == LQ_FRAME_RECORD || frame->type == LQ_FRAME_CHECKPOINT;
    bool is_marker = frame->type == LQ_FRAME_END && !frame->header_size && !frame->payload_size;
    if (frame->version == 0 || !(has_content || is_marker))
        return lq_fail(LQ_FAILURE, "the frame is of no known type");
    if (frame->header_size > LQ_MAX_HEADER_SIZE)
        return lq_fail(LQ_FAILURE, "the header is beyond the limit of %d MiB",
                       LQ_MAX_HEADER_SIZE >> 20);
    return NULL;
}

static bool is_frame(void *unused, const uint8_t *bytes)
{
    (void)unused;
    return lq_starts_as_frame(bytes, LQ_MAGIC_SIZE) &&
           lq_frame_unpack(bytes, &(uint32_t){0}, &(lq_frame){0});
}

lq_error lq_find_frame(lq_source *source)
{
    return lq_search_source(source, LQ_FRAME_SIZE, is_frame, NULL);
}

lq_error lq_peek_checked(lq_source *source, size_t size, uint32_t crc, const uint8_t **bytes,
                         bool *intact)
{
    LQ_TRY(lq_source_peek_whole(source, size, bytes));
    *intact = lq_crc(*bytes, size) == crc;
    return *intact ? NULL : lq_source_count_unannounced(source, size);
}

static lq_error parse_header(lq_source *source, const lq_frame *frame, lq_record *record)
{
    const uint8_t *text;
    bool intact;
    LQ_TRY(lq_peek_checked(source, frame->header_size, frame->header_crc, &text, &intact));
    if (!intact)
        return lq_fail(LQ_FAILURE, "checksum mismatch in the header");
    LQ_TRY(lq_header_parse((const char *)text, frame->header_size, &record->header));
    LQ_TRY(lq_source_skip(source, frame->header_size));
    if (!lq_header_get(&record->header, "kind"))
        return lq_fail(LQ_FAILURE, "the header has no 'kind'");
    return NULL;
}

/* What every tool relies on in the header of a field. */
static lq_error check_field(const lq_record *record, lq_unread *payload)
{
    LQ_TRY(lq_record_shape(record, &payload->shape));
    payload->may_be_open = lq_header_get(&record->header, "boundary") != NULL;
    if (lq_field_size(payload->shape) != payload->size)
        return lq_fail(LQ_FAILURE, "the payload has %" PRIu64 " bytes, but the header implies %zu",
                       payload->size, lq_field_size(payload->shape));
    return NULL;
}

lq_error lq_read_header(lq_source *source, const lq_frame *frame, uint32_t chain, lq_record *record,
                        lq_unread *payload)
{
    lq_header_clear(&record->header);
    record->size = 0;
    LQ_TRY(parse_header(source, frame, record));
    *payload =
        (lq_unread){source, frame->payload_size, chain, .is_field = lq_record_is_field(record)};
    return payload->is_field ? check_field(record, payload) : NULL;
}

lq_error lq_read_record(lq_source *source, lq_payload_use use, lq_frame *frame, lq_record *record)
{
    uint32_t chain;
    lq_unread payload;
    LQ_TRY(lq_peek_frame(source, frame, &chain));
    LQ_TRY(lq_source_skip(source, LQ_FRAME_SIZE));
    if (frame->type == LQ_FRAME_END)
        return NULL;
    LQ_TRY(lq_read_header(source, frame, chain, record, &payload));
    return lq_read_payload(&payload, use, record);
}
