#include "io/stream/payload.h"

#include "core/conveyor.h"
#include "core/memory.h"
#include "core/threads.h"
#include "io/crc.h"
#include "io/inspect.h"
#include "io/intake.h"
#include "io/parcel.h"
#include "io/stream/codec.h"
#include "io/stream/decode.h"

#include <inttypes.h>
#include <omp.h>

typedef struct {
    lq_unread from;
    lq_payload_use use;
    uint8_t *payload;        /* or NULL */
    lq_chunk_writer *writer; /* or NULL */
    bool gives;
    int threads;
    lq_intake *intake;

    /* Of the chunks that have been taken. */
    uint64_t offset, chunks;
    uint64_t zeros; /* the bytes before `offset` that are still to be cleared */

    /* Of those that have been finished. */
    lq_findings findings;
    uint32_t halves[2]; /* their CRCs */
    bool cannot_write;
} reading;

typedef struct {
    lq_chunk chunk;
    uint64_t number, offset;
    uint8_t *bytes; /* decoded; NULL if there is no need of them */
    const uint8_t *stored;
    lq_findings findings;
    lq_coder coder;
    lq_parcel parcel;
} piece;

static lq_error mismatch(const piece *own)
{
    return lq_fail(LQ_FAILURE, "checksum mismatch in chunk %" PRIu64, own->number);
}

static lq_error read_head(reading *all, piece *own)
{
    lq_unread *from = &all->from;
    const uint8_t *head;
    own->number = ++all->chunks;
    own->offset = all->offset;
    LQ_TRY(lq_source_peek_whole(from->source, LQ_CHUNK_HEAD_SIZE, &head));
    if (!lq_chunk_unpack(head, &from->chain, &own->chunk))
        return mismatch(own);
    LQ_TRY(lq_error_at(lq_check_chunk(&own->chunk), "chunk %" PRIu64, own->number));
    if (own->chunk.size > from->size - all->offset)
        return lq_fail(LQ_FAILURE, "chunk %" PRIu64 " runs past the payload", own->number);
    if (from->is_field && own->chunk.size % lq_site_size(from->shape))
        return lq_fail(LQ_FAILURE, "chunk %" PRIu64 " does not hold whole sites", own->number);
    all->offset += own->chunk.size;
    LQ_TRY(lq_source_count_unannounced(from->source, LQ_CHUNK_HEAD_SIZE));
    return lq_source_skip(from->source, LQ_CHUNK_HEAD_SIZE);
}

/* A run of zero chunks is cleared at once, so that its pages need never be touched. */
static void clear_zeros(reading *all, uint64_t end)
{
    if (all->payload && all->zeros > 0)
        lq_zero(all->payload + end - all->zeros, all->zeros);
    all->zeros = 0;
}

static lq_error claim_bytes(reading *all, piece *own)
{
    const lq_chunk *chunk = &own->chunk;
    bool holds_links = all->from.is_field && all->from.shape.rows;
    if (chunk->codec == LQ_CHUNK_ZEROS && !holds_links) {
        all->zeros += chunk->size;
        return NULL;
    }
    clear_zeros(all, own->offset);
    if (all->payload)
        own->bytes = all->payload + own->offset;
    else
        LQ_TRY(lq_parcel_room(&own->parcel, chunk->size, all->gives, &own->bytes));
    uint8_t *stored = chunk->codec == LQ_CHUNK_PLAIN
                          ? own->bytes
                          : lq_coder_room(&own->coder, chunk->stored_size);
    own->stored = stored;
    return lq_intake_claim(all->intake, stored, chunk->stored_size);
}

static lq_error take(void *state, void *item, bool *is_last)
{
    reading *all = state;
    piece *own = item;
    const lq_chunk *chunk = &own->chunk;
    own->stored = own->bytes = NULL;
    own->findings = (lq_findings){0};
    LQ_TRY(read_head(all, own));
    *is_last = all->offset == all->from.size;
    if (all->use == LQ_CHECK_PAYLOAD || all->use == LQ_SALVAGE_PAYLOAD) {
        const uint8_t *bytes;
        bool intact;
        LQ_TRY(lq_peek_checked(all->from.source, chunk->stored_size, chunk->stored_crc, &bytes,
                               &intact));
        if (!intact)
            return mismatch(own);
    }
    return all->use < LQ_VERIFY_PAYLOAD ? lq_source_skip(all->from.source, chunk->stored_size)
                                        : claim_bytes(all, own);
}

/* What came packed stays as it is in a packed stream. */
static void recode(const lq_chunk_writer *writer, piece *own)
{
    lq_chunk *chunk = &own->chunk;
    bool came_plain = chunk->codec == LQ_CHUNK_PLAIN;
    if (came_plain && writer->wanted.codec != LQ_CHUNK_PLAIN) {
        own->stored = lq_encode_chunk(&own->coder, writer->wanted, own->bytes, chunk->size, chunk);
    } else if (!came_plain && writer->wanted.codec == LQ_CHUNK_PLAIN) {
        *chunk = lq_plain_chunk(chunk->size, chunk->crc);
        own->stored = own->bytes;
    }
}

static lq_error decode(void *state, void *item)
{
    const reading *all = state;
    piece *own = item;
    const lq_chunk *chunk = &own->chunk;
    if (!own->bytes)
        return NULL;
    if (all->payload)
        lq_fault_ahead(own->bytes, chunk->size, all->payload + all->from.size, all->threads);
    LQ_TRY(lq_intake_collect(all->intake));
    if (lq_crc(own->stored, chunk->stored_size) != chunk->stored_crc)
        return mismatch(own);
    if (chunk->codec != LQ_CHUNK_PLAIN)
        LQ_TRY(lq_error_at(lq_decode_chunk(&own->coder, chunk, own->stored, own->bytes),
                           "chunk %" PRIu64, own->number));
    if (all->from.is_field)
        own->findings = lq_inspect(all->from.shape, own->bytes, own->offset, chunk->size);
    if (all->writer)
        recode(all->writer, own);
    return NULL;
}

static lq_error judge(const reading *all)
{
    lq_boundary boundary;
    LQ_TRY(lq_judge(&all->findings, all->from.shape, &boundary));
    if (boundary == LQ_PERIODIC || (boundary == LQ_OPEN && all->from.may_be_open))
        return NULL;
    return lq_fail(LQ_FAILURE, "the t links of the last time slice are far from SU(3)");
}

static void add_to_halves(reading *all, const piece *own)
{
    const uint64_t middle = all->from.size / 2, size = own->chunk.size;
    const uint64_t before = lq_least(size, middle - lq_least(middle, own->offset));
    const uint64_t sizes[2] = {before, size - before};
    for (int half = 0; half < 2; half++) {
        if (sizes[half] == 0)
            continue;
        uint32_t crc = sizes[half] == size ? own->chunk.crc
                       : own->bytes        ? lq_crc(own->bytes + half * before, sizes[half])
                                           : lq_crc_of_zeros(sizes[half]);
        all->halves[half] = lq_crc_joined(all->halves[half], crc, sizes[half]);
    }
}

static lq_error write_piece(lq_chunk_writer *writer, piece *own)
{
    LQ_TRY(lq_write_chunk_head(writer, &own->chunk));
    return own->chunk.codec == LQ_CHUNK_PLAIN
               ? lq_parcel_send(&own->parcel, own->chunk.size, writer->output)
               : lq_output_write(writer->output, own->stored, own->chunk.stored_size);
}

static lq_error finish(void *state, void *item)
{
    reading *all = state;
    piece *own = item;
    lq_add_findings(&all->findings, &own->findings);
    bool is_last = own->offset + own->chunk.size == all->from.size;
    if (all->from.is_field && (is_last || all->findings.faulty))
        LQ_TRY(judge(all));
    if (!all->writer)
        return NULL;
    add_to_halves(all, own);
    lq_error error = write_piece(all->writer, own);
    all->cannot_write = error != NULL;
    return error;
}

static void release(void *item)
{
    piece *own = item;
    lq_coder_free(&own->coder);
    lq_parcel_free(&own->parcel);
}

/* Packing and unpacking have work for every core, and copying for a few. */
static lq_error count_threads(reading *all)
{
    const uint8_t *head;
    lq_chunk first;
    uint32_t chain = all->from.chain;
    all->threads = 1;
    LQ_TRY(lq_source_peek_whole(all->from.source, LQ_CHUNK_HEAD_SIZE, &head));
    if (all->use < LQ_VERIFY_PAYLOAD || !lq_chunk_unpack(head, &chain, &first) ||
        first.size >= all->from.size)
        return NULL;
    bool copies = (first.codec == LQ_CHUNK_PLAIN || first.codec == LQ_CHUNK_ZEROS) &&
                  (!all->writer || all->writer->wanted.codec == LQ_CHUNK_PLAIN);
    all->threads = copies ? lq_movers_for(all->from.size) : omp_get_max_threads();
    return NULL;
}

static lq_error read_chunks(lq_unread *unread, reading *all)
{
    static const lq_stages stages = {sizeof(piece), take, decode, finish, release};
    all->from = *unread;
    unread->source = NULL;
    if (all->from.size == 0)
        return NULL;
    LQ_TRY(count_threads(all));
    all->intake = lq_intake_new(all->from.source, all->threads);
    lq_error error = lq_convey(&stages, all, all->threads);
    lq_intake_free(all->intake);
    return error;
}

lq_error lq_read_payload(lq_unread *unread, lq_payload_use use, lq_record *record)
{
    record->unread = use == LQ_LEAVE_PAYLOAD ? unread : NULL;
    if (use == LQ_LEAVE_PAYLOAD)
        return NULL;
    if (use >= LQ_DECODE_PAYLOAD)
        LQ_TRY(lq_record_resize(record, unread->size));
    reading all = {.use = use, .payload = use >= LQ_DECODE_PAYLOAD ? record->payload : NULL};
    LQ_TRY(read_chunks(unread, &all));
    clear_zeros(&all, all.offset);
    return NULL;
}

lq_error lq_forward_payload(lq_unread *unread, lq_chunk_writer *writer, uint64_t *checksum)
{
    reading all = {.use = LQ_VERIFY_PAYLOAD,
                   .writer = writer,
                   .gives = writer->wanted.codec == LQ_CHUNK_PLAIN &&
                            lq_is_worth_giving(writer->output, unread->size)};
    lq_error error = read_chunks(unread, &all);
    unread->is_to_blame = error && !all.cannot_write;
    *checksum = (uint64_t)all.halves[0] << 32 | all.halves[1];
    return error;
}
