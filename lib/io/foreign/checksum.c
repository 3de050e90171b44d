#include "io/foreign/checksum.h"

#include "io/bytes.h"
#include "io/crc.h"

#include <string.h>

enum { PERIOD = 29 * 31 };

static uint32_t rotated(uint32_t word, uint64_t by)
{
    return word << by | word >> (-by & 31);
}

static void add_rotated(lq_checksum *sum, uint32_t word, uint64_t place)
{
    sum->a ^= rotated(word, place % 29);
    sum->b ^= rotated(word, place % 31);
}

static inline uint32_t word_at(const uint8_t *bytes, size_t i)
{
    uint32_t word;
    memcpy(&word, bytes + i * sizeof word, sizeof word);
    return word;
}

/* Words a period apart are rotated alike, so they are combined first. */
static void add_milc(lq_checksum *sum, const uint8_t *bytes, uint64_t first, size_t count)
{
    uint32_t folded[PERIOD] = {0};
    for (size_t start = 0; start < count; start += PERIOD) {
        size_t length = lq_least(PERIOD, count - start);
#pragma omp simd
        for (size_t i = 0; i < length; i++)
            folded[i] ^= word_at(bytes, start + i);
    }
    for (size_t i = 0; i < PERIOD; i++)
        add_rotated(sum, folded[i], first + i);
}

static void add_nersc(lq_checksum *sum, const uint8_t *bytes, size_t count)
{
    uint32_t total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < count; i++)
        total += word_at(bytes, i);
    sum->a += total;
}

void lq_checksum_add(lq_checksum *sum, lq_shape shape, const uint8_t *part, size_t offset,
                     size_t size)
{
    const size_t site_size = lq_site_size(shape);
    if (sum->kind == LQ_NERSC_CHECKSUM)
        add_nersc(sum, part, size / sizeof(uint32_t));
    else if (sum->kind == LQ_MILC_CHECKSUM)
        add_milc(sum, part, offset / sizeof(uint32_t), size / sizeof(uint32_t));
    else if (sum->kind == LQ_SCIDAC_CHECKSUM)
        for (size_t at = 0, site = offset / site_size; at < size; at += site_size)
            add_rotated(sum, lq_crc(part + at, site_size), site++);
}

void lq_checksum_join(lq_checksum *sum, lq_checksum part)
{
    sum->a = sum->kind == LQ_NERSC_CHECKSUM ? sum->a + part.a : sum->a ^ part.a;
    sum->b ^= part.b;
}
