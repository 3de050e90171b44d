#include "io/stream/part.h"

#include "core/log.h"
#include "io/layer.h"
#include "io/stream/decode.h"

#include <inttypes.h>
#include <unistd.h>

static lq_error check_start(lq_source *source)
{
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(source, LQ_MAGIC_SIZE, &bytes, &size));
    if (size > 0 && !lq_starts_as_frame(bytes, size))
        return lq_fail(LQ_FAILURE, "this is not an lq stream; move it away to start afresh");
    return NULL;
}

/* `*latest` becomes the offset of the last whole record or checkpoint. */
static lq_error survey(lq_source *source, lq_part *part, lq_record *scratch, off_t *latest)
{
    LQ_TRY(check_start(source));
    lq_frame frame = {.type = LQ_FRAME_RECORD};
    lq_error damage = NULL;
    while (!damage && frame.type == LQ_FRAME_RECORD) {
        damage = lq_read_record(source, LQ_CHECK_PAYLOAD, &frame, scratch);
        if (!damage && frame.index != part->records)
            damage = lq_fail(LQ_FAILURE, "it is out of order");
        if (!damage && frame.type != LQ_FRAME_END)
            *latest = (off_t)part->size;
        if (!damage && frame.type == LQ_FRAME_RECORD)
            *part = (lq_part){part->records + 1, lq_source_position(source)};
    }
    if (damage && (damage->system_code || frame.version > LQ_STREAM_VERSION))
        return damage;
    if (!damage && lq_source_remaining(source) != 0)
        return lq_fail(LQ_FAILURE, "this holds more than one stream; move it away to start afresh");
    if (damage && lq_source_remaining(source) != UINT64_MAX)
        lq_detail("%s: record %" PRIu64 ": %s", lq_source_name(source), part->records + 1,
                  damage->message);
    lq_error_free(damage);
    return NULL;
}

lq_error lq_read_part(int descriptor, const char *name, lq_part *part, lq_record *last)
{
    off_t latest = -1;
    *part = (lq_part){0};
    lq_source *source = lq_source_of_descriptor(descriptor, name);
    lq_error error = survey(source, part, last, &latest);
    lq_source_close(source);
    lq_header_clear(&last->header);
    if (!error && latest >= 0 && lseek(descriptor, latest, SEEK_SET) < 0)
        error = lq_fail_errno("cannot read");
    if (!error && latest >= 0) {
        source = lq_source_of_descriptor(descriptor, name);
        error = lq_read_record(source, LQ_DECODE_PAYLOAD, &(lq_frame){0}, last);
        lq_source_close(source);
    }
    return lq_error_at(error, "%s", name);
}
