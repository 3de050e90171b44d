#include "io/stream/planes.h"

#include "core/memory.h"
#include "io/bytes.h"
#include "io/link.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_SIZE = 4, MAX_WORD_SIZE = 8, LEVEL = 1 };

/* Deflating a plane takes longer than all else, so one is tried only if one byte in this many
 * repeats the byte before: a sign of less than about three bits of entropy. */
enum { REPEAT_RATE = 6 };

void lq_plane_coder_free(lq_plane_coder *coder)
{
    libdeflate_free_compressor(coder->compressor);
    libdeflate_free_decompressor(coder->decompressor);
    free(coder->planes);
    *coder = (lq_plane_coder){0};
}

static uint8_t *room(lq_plane_coder *coder, size_t size)
{
    if (size > coder->capacity)
        coder->planes = lq_resize(coder->planes, coder->capacity = size);
    return coder->planes;
}

LQ_ALWAYS_INLINE void split(const uint8_t *words, size_t word_size, size_t count, uint8_t *planes)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        LQ_UNROLLED
        for (size_t p = 0; p < word_size; p++)
            planes[p * count + i] = words[i * word_size + p];
    }
}

LQ_ALWAYS_INLINE void join(const uint8_t *const from[MAX_WORD_SIZE], size_t word_size, size_t count,
                           uint8_t *words)
{
    const uint8_t *planes[MAX_WORD_SIZE]; /* a copy that the stores cannot change */
    memcpy(planes, from, sizeof planes);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        LQ_UNROLLED
        for (size_t p = 0; p < word_size; p++)
            words[i * word_size + p] = planes[p][i];
    }
}

static size_t count_repeats(const uint8_t *plane, size_t count)
{
    enum { RUN = 192 }; /* so that a byte can count it */
    size_t repeats = 0;
    for (size_t start = 1; start < count; start += RUN) {
        uint8_t in_run = 0;
        size_t end = lq_least(start + RUN, count);
#pragma omp simd reduction(+ : in_run)
        for (size_t i = start; i < end; i++)
            in_run += plane[i] == plane[i - 1];
        repeats += in_run;
    }
    return repeats;
}

static size_t pack_plane(lq_plane_coder *coder, const uint8_t *plane, size_t count, uint8_t *stored)
{
    size_t repeats = count_repeats(plane, count), length = 0;
    if (repeats == count - 1 && plane[0] == 0)
        return 0;
    if (repeats * REPEAT_RATE >= count) {
        if (!coder->compressor)
            coder->compressor = lq_allocated(libdeflate_alloc_compressor(LEVEL));
        length = libdeflate_deflate_compress(coder->compressor, plane, count, stored, count - 1);
    }
    if (length == 0)
        memcpy(stored, plane, length = count);
    return length;
}

uint8_t *lq_pack_planes(lq_plane_coder *coder, const void *words, size_t word_size, size_t count,
                        uint8_t *stored)
{
    uint8_t *planes = room(coder, word_size * count);
    if (word_size == 8)
        split(words, 8, count, planes);
    else if (word_size == 4)
        split(words, 4, count, planes);
    else
        memcpy(planes, words, count);
    for (size_t p = 0; p < word_size; p++) {
        size_t length = pack_plane(coder, planes + p * count, count, stored + LENGTH_SIZE);
        lq_store(stored, LENGTH_SIZE, LQ_LITTLE_ENDIAN, length);
        stored += LENGTH_SIZE + length;
    }
    return stored;
}

/* The plane, in `scratch` or where it is stored, or NULL. */
static const uint8_t *unpack_plane(lq_plane_coder *coder, const uint8_t *stored, size_t length,
                                   size_t count, uint8_t *scratch)
{
    if (length >= count)
        return length == count ? stored : NULL;
    if (length == 0)
        return memset(scratch, 0, count);
    if (!coder->decompressor)
        coder->decompressor = lq_allocated(libdeflate_alloc_decompressor());
    enum libdeflate_result result =
        libdeflate_deflate_decompress(coder->decompressor, stored, length, scratch, count, NULL);
    return result == LIBDEFLATE_SUCCESS ? scratch : NULL;
}

bool lq_unpack_planes(lq_plane_coder *coder, const uint8_t **stored, const uint8_t *end,
                      void *words, size_t word_size, size_t count)
{
    const uint8_t *planes[MAX_WORD_SIZE] = {0};
    uint8_t *scratch = room(coder, word_size * count);
    for (size_t p = 0; p < word_size; p++) {
        if (end - *stored < LENGTH_SIZE)
            return false;
        size_t length = lq_load(*stored, LENGTH_SIZE, LQ_LITTLE_ENDIAN);
        *stored += LENGTH_SIZE;
        if (length > (size_t)(end - *stored))
            return false;
        planes[p] = unpack_plane(coder, *stored, length, count, scratch + p * count);
        if (!planes[p])
            return false;
        *stored += length;
    }
    if (word_size == 8)
        join(planes, 8, count, words);
    else if (word_size == 4)
        join(planes, 4, count, words);
    else if (word_size == 1)
        memcpy(words, planes[0], count);
    return true;
}
