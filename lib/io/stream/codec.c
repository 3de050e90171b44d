#include "io/stream/codec.h"

#include "core/memory.h"
#include "io/crc.h"
#include "io/link.h"
#include "io/stream/predict.h"

#include <stdlib.h>
#include <string.h>

enum { SECTIONS = 3 };
static const size_t SECTION_WORDS[SECTIONS] = {LQ_FREE_WORDS, LQ_RESIDUAL_WORDS,
                                               LQ_THIRD_ROW_WORDS};

void lq_coder_free(lq_coder *coder)
{
    lq_plane_coder_free(&coder->planes);
    free(coder->stored);
    free(coder->words);
    *coder = (lq_coder){0};
}

uint8_t *lq_coder_room(lq_coder *coder, size_t size)
{
    if (size > coder->stored_capacity || !coder->stored)
        coder->stored = lq_resize(coder->stored, coder->stored_capacity = size);
    return coder->stored;
}

static size_t site_size(const lq_chunk *chunk)
{
    return (size_t)chunk->word_size * chunk->rows * LQ_ROW_REALS * LQ_DIRECTIONS;
}

static lq_prediction prediction_for(lq_coder *coder, const lq_chunk *chunk)
{
    size_t sites = chunk->size / site_size(chunk);
    if (chunk->size + sites > coder->words_capacity)
        coder->words = lq_resize(coder->words, coder->words_capacity = chunk->size + sites);
    return (lq_prediction){chunk->word_size, sites * LQ_DIRECTIONS, chunk->rows, coder->words,
                           coder->words + chunk->size};
}

static uint8_t *pack_links(lq_coder *coder, const uint8_t *bytes, const lq_chunk *chunk,
                           uint8_t *stored)
{
    lq_prediction p = prediction_for(coder, chunk);
    lq_predict(bytes, &p);
    const uint8_t *words = p.words;
    for (int section = 0; section < SECTIONS && words < p.choices; section++) {
        size_t count = SECTION_WORDS[section] * p.count;
        stored = lq_pack_planes(&coder->planes, words, p.word_size, count, stored);
        words += count * p.word_size;
    }
    return lq_pack_planes(&coder->planes, p.choices, 1, p.count / LQ_DIRECTIONS, stored);
}

static bool unpack_links(lq_coder *coder, const lq_chunk *chunk, const uint8_t **stored,
                         const uint8_t *end, uint8_t *bytes)
{
    lq_prediction p = prediction_for(coder, chunk);
    uint8_t *words = p.words;
    for (int section = 0; section < SECTIONS && words < p.choices; section++) {
        size_t count = SECTION_WORDS[section] * p.count;
        if (!lq_unpack_planes(&coder->planes, stored, end, words, p.word_size, count))
            return false;
        words += count * p.word_size;
    }
    if (!lq_unpack_planes(&coder->planes, stored, end, p.choices, 1, p.count / LQ_DIRECTIONS))
        return false;
    lq_restore(&p, bytes);
    return true;
}

/* Returns the size of what it put into the coder's room. */
static size_t pack(lq_coder *coder, const uint8_t *bytes, lq_chunk *chunk)
{
    uint8_t *stored =
        lq_coder_room(coder, 2 * (size_t)chunk->size + (SECTIONS + 1) * (size_t)LQ_PLANES_OVERHEAD);
    if (chunk->codec == LQ_CHUNK_SU3)
        return (size_t)(pack_links(coder, bytes, chunk, stored) - stored);
    if (chunk->size % chunk->word_size)
        chunk->word_size = 1;
    size_t count = chunk->size / chunk->word_size;
    return (size_t)(lq_pack_planes(&coder->planes, bytes, chunk->word_size, count, stored) -
                    stored);
}

lq_chunk lq_plain_chunk(uint32_t size, uint32_t crc)
{
    return (lq_chunk){LQ_CHUNK_PLAIN, 0, 0, size, size, crc, crc};
}

const uint8_t *lq_encode_chunk(lq_coder *coder, lq_chunk wanted, const uint8_t *bytes,
                               uint32_t size, lq_chunk *chunk)
{
    if (lq_is_zero(bytes, size)) {
        *chunk = (lq_chunk){LQ_CHUNK_ZEROS, .size = size, .crc = lq_crc_of_zeros(size)};
        return bytes;
    }
    *chunk = lq_plain_chunk(size, lq_crc(bytes, size));
    wanted.size = size;
    size_t stored_size = wanted.codec == LQ_CHUNK_PLAIN ? size : pack(coder, bytes, &wanted);
    if (stored_size >= size)
        return bytes;
    wanted.stored_size = (uint32_t)stored_size;
    wanted.crc = chunk->crc;
    wanted.stored_crc = lq_crc(coder->stored, stored_size);
    *chunk = wanted;
    return coder->stored;
}

static bool has_possible_sizes(const lq_chunk *chunk)
{
    bool holds_reals = chunk->word_size == 4 || chunk->word_size == 8;
    bool shrank = chunk->stored_size < chunk->size;
    switch (chunk->codec) {
    case LQ_CHUNK_PLAIN:
        return chunk->stored_size == chunk->size && chunk->stored_crc == chunk->crc;
    case LQ_CHUNK_ZEROS:
        return chunk->stored_size == 0 && chunk->stored_crc == 0 &&
               chunk->crc == lq_crc_of_zeros(chunk->size);
    case LQ_CHUNK_PLANES:
        return shrank && (holds_reals || chunk->word_size == 1) &&
               chunk->size % chunk->word_size == 0;
    default:
        return shrank && holds_reals && (chunk->rows == 2 || chunk->rows == 3) &&
               chunk->size % site_size(chunk) == 0;
    }
}

lq_error lq_check_chunk(const lq_chunk *chunk)
{
    if (chunk->codec > LQ_CHUNK_SU3)
        return lq_fail(LQ_FAILURE, "codec %d is unknown; it needs a newer lq", chunk->codec);
    bool valid = chunk->size > 0 && chunk->size <= LQ_MAX_CHUNK_SIZE && has_possible_sizes(chunk);
    return valid ? NULL : lq_fail(LQ_FAILURE, "its sizes are impossible");
}

lq_error lq_decode_chunk(lq_coder *coder, const lq_chunk *chunk, const uint8_t *stored,
                         uint8_t *bytes)
{
    const uint8_t *end = stored + chunk->stored_size;
    bool decoded = true;
    if (chunk->codec == LQ_CHUNK_ZEROS)
        memset(bytes, 0, chunk->size);
    else if (chunk->codec == LQ_CHUNK_SU3)
        decoded = unpack_links(coder, chunk, &stored, end, bytes);
    else
        decoded = lq_unpack_planes(&coder->planes, &stored, end, bytes, chunk->word_size,
                                   chunk->size / chunk->word_size);
    if (!decoded || stored != end)
        return lq_fail(LQ_FAILURE, "its bytes cannot be decoded");
    if (lq_crc(bytes, chunk->size) != chunk->crc)
        return lq_fail(LQ_FAILURE, "checksum mismatch after decoding");
    return NULL;
}
