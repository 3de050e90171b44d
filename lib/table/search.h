/* Cells and lines are too short for memchr to pay. Private to lib/table. */
#ifndef LQ_TABLE_SEARCH_H
#define LQ_TABLE_SEARCH_H

#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A bit for each of 64 characters that is `sought` or, taken as signed, below `limit`. */
static inline uint64_t lq_search_64(const char *text, char sought, signed char limit)
{
    typedef signed char characters __attribute__((vector_size(16), aligned(1), may_alias));
    uint64_t found = 0;
#pragma GCC unroll 4
    for (int first = 0; first < 64; first += 16) {
        characters part = *(const characters *)(text + first);
        characters hits = (part < limit) | (part == (signed char)sought);
#ifdef __SSE2__
        found |= (uint64_t)_mm_movemask_epi8((__m128i)hits) << first;
#else
        for (int i = 0; i < 16; i++)
            found |= (uint64_t)(hits[i] & 1) << (first + i);
#endif
    }
    return found;
}

#endif
