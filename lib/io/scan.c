#include "io/scan.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/stream/decode.h"

#include <inttypes.h>
#include <stdlib.h>

struct lq_scan {
    char **paths;
    size_t path_count, next_path;
    lq_reading reading;
    lq_source *source;
    uint64_t records, index;
};

lq_scan *lq_scan_new(lq_source *first, const char *const *paths, const lq_command *command,
                     lq_reading reading)
{
    (void)command;
    lq_scan *scan = lq_new(sizeof *scan);
    while (paths && paths[scan->path_count])
        scan->path_count++;
    scan->paths = lq_new(scan->path_count * sizeof(char *));
    for (size_t i = 0; i < scan->path_count; i++)
        scan->paths[i] = lq_format("%s", paths[i]);
    scan->source = first;
    scan->reading = reading;
    return scan;
}

void lq_scan_free(lq_scan *scan)
{
    for (size_t i = 0; i < scan->path_count; i++)
        free(scan->paths[i]);
    free(scan->paths);
    lq_source_close(scan->source);
    free(scan);
}

static lq_error step(lq_scan *scan, lq_record *record, lq_place *place, bool *found)
{
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(scan->source, LQ_MAGIC_SIZE, &bytes, &size));
    bool at_start = lq_source_position(scan->source) == 0;
    if (at_start && !lq_starts_as_frame(bytes, size))
        return lq_fail(LQ_FAILURE, size ? "this is in no known format" : "the input is empty");
    place->record = scan->records + 1;
    if (size == 0 && scan->index > 0)
        return lq_fail(LQ_FAILURE, "the stream is cut short: it has no end marker");
    if (size == 0) {
        lq_source_close(scan->source);
        scan->source = NULL;
        scan->records = 0;
        return NULL;
    }
    lq_frame frame;
    uint32_t chain;
    LQ_TRY(lq_read_frame(scan->source, &frame, &chain));
    if (frame.index != scan->index || frame.type == LQ_FRAME_CHECKPOINT)
        return lq_fail(LQ_FAILURE, "the stream is cut short: it has no end marker");
    scan->index = frame.type == LQ_FRAME_END ? 0 : scan->index + 1;
    if (frame.type == LQ_FRAME_END)
        return NULL;
    scan->records++;
    *found = true;
    return lq_read_record(scan->source, &frame, chain, LQ_DECODE_PAYLOAD, record);
}

lq_error lq_scan_next(lq_scan *scan, lq_record *record, lq_place *place, bool *found)
{
    for (*found = false; !*found && (scan->source || scan->next_path < scan->path_count);) {
        if (!scan->source)
            LQ_TRY(lq_source_open(scan->paths[scan->next_path++], &scan->source));
        lq_place_clear(place);
        lq_header_clear(&record->header);
        place->file = lq_format("%s", lq_source_name(scan->source));
        lq_error error = step(scan, record, place, found);
        const char *config = lq_header_get(&record->header, "config");
        place->config = config ? lq_format("%s", config) : NULL;
        LQ_TRY(lq_place_blame(place, error));
    }
    return NULL;
}

lq_error lq_place_blame(const lq_place *place, lq_error error)
{
    if (place->record && place->config)
        error = lq_error_at(error, "record %" PRIu64 " (config %s)", place->record, place->config);
    else if (place->record)
        error = lq_error_at(error, "record %" PRIu64, place->record);
    return place->file ? lq_error_at(error, "%s", place->file) : error;
}

void lq_place_clear(lq_place *place)
{
    free(place->file);
    free(place->config);
    *place = (lq_place){0};
}
