#include "io/stream/encode.h"

#include "core/conveyor.h"
#include "core/memory.h"
#include "core/threads.h"
#include "io/bytes.h"
#include "io/crc.h"
#include "io/stream/codec.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Small enough to stay in a core's cache. */
enum { CHUNK_SIZE = 576 * 512 };
enum { DISCARD_SIZE = 8 * LQ_HUGE_PAGE };

static bool is_half(const lq_record *record)
{
    return lq_header_is(&record->header, "precision", lq_spinor_precision_names[LQ_HALF]);
}

/* Whole sites of every shape. */
static size_t chunk_size_for(const lq_record *record)
{
    return CHUNK_SIZE - (is_half(record) ? CHUNK_SIZE % sizeof(lq_half_site) : 0);
}

static lq_chunk codec_for(const lq_record *record, uint64_t size)
{
    lq_shape shape;
    lq_error no_shape = lq_record_shape(record, &shape);
    if (!no_shape && shape.rows && size == lq_field_size(shape))
        return (lq_chunk){.codec = LQ_CHUNK_SU3,
                          .word_size = (uint8_t)lq_real_size(shape.precision),
                          .rows = (uint8_t)shape.rows};
    lq_error_free(no_shape);
    bool single = lq_header_is(&record->header, "precision", lq_precision_names[LQ_SINGLE]);
    return (lq_chunk){.codec = LQ_CHUNK_PLANES, .word_size = single || is_half(record) ? 4 : 8};
}

lq_error lq_write_chunk_head(lq_chunk_writer *writer, const lq_chunk *chunk)
{
    uint8_t head[LQ_CHUNK_HEAD_SIZE];
    lq_chunk_pack(chunk, &writer->chain, head);
    return lq_output_write(writer->output, head, sizeof head);
}

typedef struct {
    lq_chunk_writer writer;
    const lq_record *record;
    size_t step, offset;
    lq_pages gift; /* the pages that the output may be given, and that are not yet discarded */
} encoding;

typedef struct {
    char *bytes;
    uint32_t size;
    lq_chunk chunk;
    const uint8_t *stored;
    lq_coder coder;
} piece;

static lq_error cut(void *state, void *item, bool *is_last)
{
    encoding *all = state;
    piece *own = item;
    own->bytes = (char *)all->record->payload + all->offset;
    own->size = (uint32_t)lq_least(all->step, all->record->size - all->offset);
    all->offset += own->size;
    *is_last = all->offset == all->record->size;
    return NULL;
}

static lq_error encode(void *state, void *item)
{
    const encoding *all = state;
    piece *own = item;
    own->stored = lq_encode_chunk(&own->coder, all->writer.wanted, (uint8_t *)own->bytes, own->size,
                                  &own->chunk);
    return NULL;
}

/* What has been given is discarded soon, so that the next stage can have that memory. */
static lq_error write_piece(void *state, void *item)
{
    encoding *all = state;
    const piece *own = item;
    lq_pages *gift = &all->gift;
    LQ_TRY(lq_write_chunk_head(&all->writer, &own->chunk));
    if (own->chunk.stored_size == 0 || own->bytes < gift->start ||
        own->bytes + own->size > gift->end)
        return lq_output_write(all->writer.output, own->stored, own->chunk.stored_size);
    lq_pages given = lq_pages_within(gift->start, (size_t)(own->bytes - gift->start));
    if (given.end - given.start >= DISCARD_SIZE && lq_discard(given))
        gift->start = given.end;
    return lq_output_give(all->writer.output, own->bytes, own->size);
}

static void release(void *item)
{
    lq_coder_free(&((piece *)item)->coder);
}

static lq_error write_payload(lq_chunk_writer writer, const lq_record *record, lq_pages gift)
{
    static const lq_stages stages = {sizeof(piece), cut, encode, write_piece, release};
    encoding all = {writer, record, chunk_size_for(record), 0, gift};
    int threads = writer.wanted.codec == LQ_CHUNK_PLAIN || record->size <= all.step
                      ? lq_movers_for(record->size)
                      : omp_get_max_threads();
    return record->size ? lq_convey(&stages, &all, threads) : NULL;
}

static lq_error write_frame(lq_output *output, lq_frame frame, uint32_t *chain)
{
    uint8_t bytes[LQ_FRAME_SIZE];
    frame.version = LQ_STREAM_VERSION;
    lq_frame_pack(&frame, chain, bytes);
    return lq_output_write(output, bytes, sizeof bytes);
}

lq_error lq_write_header(lq_output *output, const lq_record *record, lq_frame frame, bool packed,
                         lq_chunk_writer *writer)
{
    char *text = lq_header_text(&record->header);
    size_t size = strlen(text);
    frame.header_size = (uint32_t)size;
    frame.header_crc = lq_crc(text, size);
    *writer = (lq_chunk_writer){.output = output, .wanted.codec = LQ_CHUNK_PLAIN};
    if (packed)
        writer->wanted = codec_for(record, frame.payload_size);
    lq_error error = size > LQ_MAX_HEADER_SIZE || record->header.entry_count > LQ_MAX_HEADER_KEYS
                         ? lq_fail(LQ_FAILURE, "a header is beyond the limit of %d MiB and %d keys",
                                   LQ_MAX_HEADER_SIZE >> 20, LQ_MAX_HEADER_KEYS)
                         : write_frame(output, frame, &writer->chain);
    error = error ? error : lq_output_write(output, text, size);
    free(text);
    return error;
}

static lq_error write_whole(lq_output *output, const lq_record *record, lq_frame frame, bool packed,
                            lq_pages gift)
{
    lq_chunk_writer writer;
    frame.payload_size = record->size;
    LQ_TRY(lq_write_header(output, record, frame, packed, &writer));
    LQ_TRY(write_payload(writer, record, gift));
    return lq_output_flush(output);
}

lq_error lq_write_record(lq_output *output, const lq_record *record, uint16_t type, uint64_t index,
                         bool packed)
{
    return write_whole(output, record, (lq_frame){.type = type, .index = index}, packed,
                       lq_pages_within(record->payload, 0));
}

lq_error lq_give_record(lq_output *output, lq_record *record, uint64_t index, bool packed)
{
    lq_pages gift = lq_pages_within(record->payload, packed || !output->is_pipe ? 0 : record->size);
    lq_error error = write_whole(output, record,
                                 (lq_frame){.type = LQ_FRAME_RECORD, .index = index}, packed, gift);
    if (lq_discard(gift))
        return error;
    /* The pipe may still hold these pages, so they cannot even be freed. */
    *record = (lq_record){.header = record->header};
    return lq_first_error(error, lq_fail_errno("cannot release the memory of a record"));
}

lq_error lq_write_end_marker(lq_output *output, uint64_t count)
{
    uint32_t chain;
    return write_frame(output, (lq_frame){.type = LQ_FRAME_END, .index = count}, &chain);
}
