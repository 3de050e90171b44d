#include "io/reader.h"

#include "core/log.h"
#include "core/memory.h"
#include "io/scan.h"
#include "io/stream/frame.h"
#include "io/worker.h"

#include <stdlib.h>

struct lq_reader {
    lq_worker *worker;
    lq_place place; /* of the record that the caller has */
    bool ended, failed;

    /* The worker's. */
    lq_scan *scan;
    lq_record ahead;
    lq_place place_ahead;
    bool found_ahead;
    double seconds, bytes;
};

static lq_error read_ahead(void *state)
{
    lq_reader *reader = state;
    double start = lq_seconds();
    LQ_TRY(lq_scan_next(reader->scan, &reader->ahead, &reader->place_ahead, &reader->found_ahead));
    reader->seconds += lq_seconds() - start;
    reader->bytes += reader->found_ahead ? (double)reader->ahead.size : 0;
    return NULL;
}

static void release(void *state)
{
    lq_reader *reader = state;
    lq_scan_free(reader->scan);
    lq_record_free(&reader->ahead);
    lq_place_clear(&reader->place);
    lq_place_clear(&reader->place_ahead);
    free(reader);
}

static lq_error start(lq_scan *scan, lq_reader **started)
{
    lq_reader *reader = lq_new(sizeof *reader);
    reader->scan = scan;
    lq_error error = lq_worker_new(read_ahead, reader, &reader->worker);
    *started = error ? NULL : reader;
    if (error)
        release(reader);
    else
        lq_worker_start(reader->worker);
    return error;
}

lq_error lq_reader_open_for(lq_reading reading, const char *const *paths, const lq_command *command,
                            lq_reader **reader)
{
    lq_extents extents;
    *reader = NULL;
    if (command->lattice)
        LQ_TRY(lq_error_at(lq_parse_extents(command->lattice, LQ_USAGE, &extents), "--lattice"));
    /* A misspelt name is better found now than after hours of work on the files before it. */
    for (const char *const *path = paths; *path; path++)
        LQ_TRY(lq_source_check_path(*path));
    return start(lq_scan_new(NULL, paths, command, reading), reader);
}

lq_error lq_reader_open(const char *const *paths, const lq_command *command, lq_reader **reader)
{
    return lq_reader_open_for(LQ_READ_ALL, paths, command, reader);
}

lq_error lq_source_is_stream(lq_source *source, bool *is_stream)
{
    return lq_source_starts_with(source, LQ_STREAM_MAGIC, LQ_MAGIC_SIZE, is_stream);
}

lq_error lq_reader_adopt(lq_source *source, const lq_command *command, lq_reader **reader)
{
    return start(lq_scan_new(source, NULL, command, LQ_READ_ALL), reader);
}

lq_error lq_reader_next(lq_reader *reader, lq_record *record, bool *found)
{
    *found = false;
    if (reader->ended)
        return reader->failed ? lq_fail(LQ_FAILURE, "the input has already failed") : NULL;
    lq_error error = lq_worker_wait(reader->worker);
    reader->failed = error != NULL;
    reader->ended = error || !reader->found_ahead;
    if (reader->ended && !error)
        lq_detail("reading, with any wait for input: %.4g MB in %.3g s, %.4g MB/s",
                  reader->bytes / 1e6, reader->seconds, reader->bytes / 1e6 / reader->seconds);
    if (reader->ended)
        return error;

    lq_record spare = *record;
    *record = reader->ahead;
    reader->ahead = spare;
    lq_place_clear(&reader->place);
    reader->place = reader->place_ahead;
    reader->place_ahead = (lq_place){0};
    *found = true;
    lq_worker_start(reader->worker);
    return NULL;
}

lq_error lq_reader_blame(const lq_reader *reader, lq_error error)
{
    return lq_place_blame(&reader->place, error);
}

void lq_reader_close(lq_reader *reader)
{
    if (reader)
        lq_worker_free(reader->worker, release);
}

lq_error lq_for_each_record(const lq_command *command, lq_reading reading, lq_visitor *visit,
                            void *state)
{
    lq_reader *reader;
    LQ_TRY(lq_reader_open_for(reading, command->inputs, command, &reader));
    lq_record record = {0};
    lq_error error = NULL;
    for (bool found = true, enough = false; !error && found && !enough;) {
        error = lq_reader_next(reader, &record, &found);
        if (found)
            error = visit(state, &record, &reader->place, &enough);
    }
    lq_reader_close(reader);
    lq_record_free(&record);
    return error;
}
