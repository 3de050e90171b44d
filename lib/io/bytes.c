#include "io/bytes.h"

#include <string.h>

const char *const lq_byte_order_names[] = {"little", "big", NULL};

#define SWAP_WORDS(bits)                                                                           \
    _Pragma("omp simd") for (size_t i = 0; i < size / ((bits) / 8); i++)                           \
    {                                                                                              \
        uint##bits##_t word;                                                                       \
        memcpy(&word, bytes + i * sizeof word, sizeof word);                                       \
        word = __builtin_bswap##bits(word);                                                        \
        memcpy(bytes + i * sizeof word, &word, sizeof word);                                       \
    }

void lq_swap_bytes(void *words, size_t size, size_t word_size)
{
    uint8_t *bytes = words;
    if (word_size == 8) {
        SWAP_WORDS(64)
    } else if (word_size == 4) {
        SWAP_WORDS(32)
    } else if (word_size == 2) {
        SWAP_WORDS(16)
    }
}
