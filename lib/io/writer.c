#include "io/writer.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/stream/part.h"
#include "io/stream/payload.h"
#include "io/worker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct lq_writer {
    lq_output *output;
    lq_worker *worker;
    lq_record behind[LQ_MAX_PENDING];
    lq_record spare; /* one that has been written */
    int depth;
    bool packed;
    uint64_t count;
    bool has_tail; /* a checkpoint or a torn record follows the first `kept` bytes */
    uint64_t kept;
    bool broken;
    double seconds, bytes;
};

static lq_error drop_tail(lq_writer *writer)
{
    if (writer->has_tail)
        LQ_TRY(lq_output_keep(writer->output, writer->kept));
    writer->has_tail = false;
    return NULL;
}

static lq_error write_behind(void *state, int slot)
{
    lq_writer *writer = state;
    lq_record *record = &writer->behind[slot];
    double start = lq_seconds();
    LQ_TRY(drop_tail(writer));
    LQ_TRY(lq_give_record(writer->output, record, writer->count++, writer->packed));
    writer->seconds += lq_seconds() - start;
    writer->bytes += (double)record->size;
    return NULL;
}

static void warn_of_misleading_name(const char *name)
{
    static const char *const endings[] = {".nersc",   ".ildg", ".lime", ".scidac", ".milc",
                                          ".openqcd", ".npy",  ".tar",  ".tgz",    ".zip",
                                          ".gz",      ".xz",   ".zst",  ".bz2",    NULL};
    const char *dot = strrchr(name, '.');
    if (dot && lq_find_name(endings, dot) >= 0)
        lq_warning("%s will be an lq stream, whatever its name; lq-convert writes %s files", name,
                   dot);
}

static lq_error start(lq_output *output, lq_codec_choice codec, lq_writer **started)
{
    warn_of_misleading_name(output->name);
    lq_writer *writer = lq_new(sizeof *writer);
    writer->output = output;
    writer->packed = codec == LQ_CODEC_AUTO ? output->regular : codec == LQ_CODEC_PACKED;
    lq_error error = lq_worker_new(write_behind, writer, &writer->worker);
    *started = error ? NULL : writer;
    if (!error)
        return NULL;
    free(writer);
    return lq_output_close(output, error);
}

lq_error lq_writer_open(const char *path, lq_codec_choice codec, lq_writer **writer)
{
    lq_output *output;
    *writer = NULL;
    LQ_TRY(lq_output_open(path, LQ_BINARY, &output));
    return start(output, codec, writer);
}

lq_error lq_writer_open_resumable(const char *path, lq_codec_choice codec, lq_record *last,
                                  uint64_t *records, lq_writer **writer)
{
    lq_output *output;
    lq_part part = {0};
    *writer = NULL;
    *records = 0;
    LQ_TRY(lq_output_open_resumable(path, LQ_BINARY, &output));
    lq_error error =
        output->resumable ? lq_read_part(fileno(output->file), output->draft, &part, last) : NULL;
    if (error)
        return lq_output_close(output, error);
    LQ_TRY(start(output, codec, writer));
    if (*writer && output->resumable) {
        (*writer)->count = *records = part.records;
        (*writer)->kept = part.size;
        (*writer)->has_tail = true;
    }
    return NULL;
}

bool lq_writer_is_resumable(const lq_writer *writer)
{
    return writer->output->resumable;
}

void lq_writer_run_behind(lq_writer *writer, int records)
{
    writer->depth = records;
}

/* After one failure nothing more is written, even for a caller that overlooks it. */
static lq_error check_whole(const lq_writer *writer)
{
    return writer->broken ? lq_fail(LQ_FAILURE, "cannot write %s", writer->output->name) : NULL;
}

static lq_error await_oldest(lq_writer *writer)
{
    int slot;
    lq_error error = lq_worker_wait(writer->worker, &slot);
    writer->broken = error != NULL;
    lq_record_free(&writer->spare);
    writer->spare = writer->behind[slot];
    writer->behind[slot] = (lq_record){0};
    return error;
}

static lq_error catch_up(lq_writer *writer)
{
    LQ_TRY(check_whole(writer));
    while (lq_worker_pending(writer->worker) > 0)
        LQ_TRY(await_oldest(writer));
    return NULL;
}

static lq_error enqueue(lq_writer *writer, lq_record *record)
{
    lq_worker *worker = writer->worker;
    LQ_TRY(check_whole(writer));
    while (lq_worker_is_ready(worker) || !lq_worker_has_room(worker, writer->depth, record->size))
        LQ_TRY(await_oldest(writer));
    writer->behind[lq_worker_next_slot(worker)] = *record;
    *record = writer->spare;
    writer->spare = (lq_record){0};
    lq_header_clear(&record->header);
    record->size = 0;
    lq_worker_start(worker);
    return NULL;
}

static lq_error write_unread(lq_writer *writer, const lq_record *record, uint64_t *checksum)
{
    const double start = lq_seconds();
    lq_frame frame = {
        .type = LQ_FRAME_RECORD, .index = writer->count++, .payload_size = record->unread->size};
    lq_chunk_writer chunks;
    LQ_TRY(drop_tail(writer));
    LQ_TRY(lq_write_header(writer->output, record, frame, writer->packed, &chunks));
    LQ_TRY(lq_forward_payload(record->unread, &chunks, checksum));
    writer->seconds += lq_seconds() - start;
    writer->bytes += (double)frame.payload_size;
    return lq_output_flush(writer->output);
}

static lq_error forward(lq_writer *writer, const lq_record *record, uint64_t *checksum)
{
    LQ_TRY(catch_up(writer));
    lq_error error = write_unread(writer, record, checksum);
    writer->broken = error != NULL;
    return error;
}

lq_error lq_writer_put(lq_writer *writer, lq_record *record)
{
    return record->unread ? forward(writer, record, &(uint64_t){0}) : enqueue(writer, record);
}

lq_error lq_writer_put_summed(lq_writer *writer, lq_record *record, uint64_t *checksum)
{
    *checksum = lq_record_checksum(record);
    return record->unread ? forward(writer, record, checksum) : enqueue(writer, record);
}

lq_error lq_writer_flush(lq_writer *writer)
{
    LQ_TRY(catch_up(writer));
    return lq_output_flush(writer->output);
}

lq_error lq_writer_checkpoint(lq_writer *writer, lq_record *record)
{
    lq_output *output = writer->output;
    if (!output->resumable)
        return lq_fail(LQ_FAILURE, "%s cannot hold a checkpoint", output->name);
    LQ_TRY(catch_up(writer));
    LQ_TRY(drop_tail(writer));
    writer->kept = (uint64_t)ftello(output->file);
    writer->has_tail = true;
    LQ_TRY(lq_write_record(output, record, LQ_FRAME_CHECKPOINT, writer->count, writer->packed));
    return fdatasync(fileno(output->file)) ? lq_fail_errno("cannot write %s", output->name) : NULL;
}

lq_error lq_writer_close(lq_writer *writer, lq_error error)
{
    if (!writer)
        return error;
    error = lq_first_error(error, catch_up(writer));
    lq_worker_free(writer->worker, NULL);
    error = error ? error : drop_tail(writer);
    error = error ? error : lq_write_end_marker(writer->output, writer->count);
    if (!error && writer->bytes > 0)
        lq_detail("writing, %s: %.4g MB in %.3g s, %.4g MB/s", writer->packed ? "packed" : "plain",
                  writer->bytes / 1e6, writer->seconds, writer->bytes / 1e6 / writer->seconds);
    error = lq_output_close(writer->output, error);
    lq_record_free(&writer->spare);
    for (int slot = 0; slot < LQ_MAX_PENDING; slot++)
        lq_record_free(&writer->behind[slot]);
    free(writer);
    return error;
}
