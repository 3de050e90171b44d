#include "io/reader.h"

#include "core/log.h"
#include "core/memory.h"
#include "io/scan.h"
#include "io/stream/payload.h"
#include "io/worker.h"

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>

typedef struct {
    lq_record record;
    lq_place place;
    bool found;
} delivery;

struct lq_reader {
    lq_worker *worker;
    lq_place place; /* of the record that the caller has */
    bool ended, failed;
    int depth;
    size_t largest; /* of the payloads so far */

    /* The worker's. */
    lq_scan *scan;
    delivery ahead[LQ_MAX_PENDING];
    double seconds, bytes;
    bool begun;
    lq_extents first_lattice; /* the caller's once `beginning` is posted */
    sem_t beginning;
};

static void note_beginning(void *state, lq_extents extents)
{
    lq_reader *reader = state;
    if (reader->begun)
        return;
    reader->begun = true;
    reader->first_lattice = extents;
    sem_post(&reader->beginning);
}

static lq_error read_ahead(void *state, int slot)
{
    lq_reader *reader = state;
    delivery *next = &reader->ahead[slot];
    double start = lq_seconds();
    lq_error error = lq_scan_next(reader->scan, &next->record, &next->place, &next->found);
    note_beginning(reader, (lq_extents){0});
    if (!error && next->found) {
        reader->seconds += lq_seconds() - start;
        reader->bytes += (double)next->record.size;
    }
    return error;
}

static void release(void *state)
{
    lq_reader *reader = state;
    lq_scan_free(reader->scan);
    sem_destroy(&reader->beginning);
    lq_place_clear(&reader->place);
    for (int slot = 0; slot < LQ_MAX_PENDING; slot++) {
        lq_record_free(&reader->ahead[slot].record);
        lq_place_clear(&reader->ahead[slot].place);
    }
    free(reader);
}

static lq_error start(lq_scan *scan, lq_reader **started)
{
    lq_reader *reader = lq_new(sizeof *reader);
    reader->scan = scan;
    sem_init(&reader->beginning, 0, 0);
    lq_scan_set_herald(scan, (lq_herald){note_beginning, reader});
    lq_error error = lq_worker_new(read_ahead, reader, &reader->worker);
    *started = error ? NULL : reader;
    if (error)
        release(reader);
    else
        lq_worker_start(reader->worker);
    return error;
}

/* A misspelt name is better found now than after hours of work on the files before it. */
static lq_error check_request(const char *const *paths, const lq_command *command)
{
    lq_extents extents;
    if (command->lattice)
        LQ_TRY(lq_error_at(lq_parse_extents(command->lattice, LQ_USAGE, &extents), "--lattice"));
    for (const char *const *path = paths; *path; path++)
        LQ_TRY(lq_source_check_path(*path));
    return NULL;
}

lq_error lq_reader_open_for(lq_reading reading, const char *const *paths, const lq_command *command,
                            lq_reader **reader)
{
    *reader = NULL;
    LQ_TRY(check_request(paths, command));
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

uint64_t lq_reader_first_volume(lq_reader *reader)
{
    while (sem_wait(&reader->beginning) != 0 && errno == EINTR)
        continue;
    sem_post(&reader->beginning);
    return lq_volume(reader->first_lattice);
}

void lq_reader_run_ahead(lq_reader *reader, int records)
{
    reader->depth = records;
}

static void read_on(lq_reader *reader, lq_record *spare)
{
    while (lq_worker_has_room(reader->worker, reader->depth, reader->largest)) {
        reader->ahead[lq_worker_next_slot(reader->worker)].record = *spare;
        *spare = (lq_record){0};
        lq_worker_start(reader->worker);
    }
    lq_record_free(spare);
}

lq_error lq_reader_next(lq_reader *reader, lq_record *record, bool *found)
{
    *found = false;
    if (reader->ended)
        return reader->failed ? lq_fail(LQ_FAILURE, "the input has already failed") : NULL;
    int slot;
    lq_error error = lq_worker_wait(reader->worker, &slot);
    delivery *next = &reader->ahead[slot];
    reader->failed = error != NULL;
    reader->ended = error || !next->found;
    if (reader->ended && !error && reader->bytes > 0)
        lq_detail("reading, with any wait for input: %.4g MB in %.3g s, %.4g MB/s",
                  reader->bytes / 1e6, reader->seconds, reader->bytes / 1e6 / reader->seconds);
    if (reader->ended)
        return error;

    lq_record spare = *record;
    *record = next->record;
    lq_place_clear(&reader->place);
    reader->place = next->place;
    *next = (delivery){0};
    *found = true;
    reader->largest = record->size > reader->largest ? record->size : reader->largest;
    read_on(reader, &spare);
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

static lq_error visit_in_passing(lq_visitor *visit, void *state, lq_record *record,
                                 const lq_place *place, bool *enough)
{
    lq_unread *payload = record->unread;
    lq_error error = visit(state, record, place, enough);
    if (payload && payload->source && !error && !*enough)
        return lq_place_blame(place, lq_read_payload(payload, LQ_VERIFY_PAYLOAD, record));
    return payload && payload->is_to_blame ? lq_place_blame(place, error) : error;
}

/* Nothing can be read ahead here, and nothing needs to be. */
static lq_error for_each_in_passing(const lq_command *command, lq_visitor *visit, void *state)
{
    LQ_TRY(check_request(command->inputs, command));
    lq_scan *scan = lq_scan_new(NULL, command->inputs, command, LQ_READ_IN_PASSING);
    lq_record record = {0};
    lq_place place = {0};
    lq_error error = NULL;
    for (bool found = true, enough = false; !error && found && !enough;) {
        error = lq_scan_next(scan, &record, &place, &found);
        if (!error && found)
            error = visit_in_passing(visit, state, &record, &place, &enough);
    }
    lq_place_clear(&place);
    lq_record_free(&record);
    lq_scan_free(scan);
    return error;
}

lq_error lq_for_each_record(const lq_command *command, lq_reading reading, lq_visitor *visit,
                            void *state)
{
    if (reading == LQ_READ_IN_PASSING)
        return for_each_in_passing(command, visit, state);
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
