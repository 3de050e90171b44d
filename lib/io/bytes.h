/* Numbers as the bytes of a file, at any alignment. */
#ifndef LQ_IO_BYTES_H
#define LQ_IO_BYTES_H

#include "core/memory.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "payloads are used as they are stored");

typedef enum { LQ_LITTLE_ENDIAN, LQ_BIG_ENDIAN } lq_byte_order;

/* "little", "big", NULL */
extern const char *const lq_byte_order_names[];

static inline uint64_t lq_load(const uint8_t *bytes, int size, lq_byte_order order)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[order == LQ_BIG_ENDIAN ? i : size - 1 - i];
    return value;
}

static inline void lq_store(uint8_t *bytes, int size, lq_byte_order order, uint64_t value)
{
    for (int i = 0; i < size; i++, value >>= 8)
        bytes[order == LQ_BIG_ENDIAN ? size - 1 - i : i] = (uint8_t)value;
}

/* Reverses each word of `word_size` bytes, which is 2, 4 or 8, in an aligned array. */
void lq_swap_bytes(void *words, size_t size, size_t word_size);

#endif
