/* Philox-4x32 (Salmon, Moraes, Dror and Shaw, 2011), lane by lane: each lane has its own counter.
 * tests/unit/vocabulary.h holds it to Random123. */
#ifndef LQ_KERNELS_PHILOX_H
#define LQ_KERNELS_PHILOX_H

#include "kernels/backend/words.h"

enum { PHILOX_ROUNDS = 10 };

typedef struct {
    word w[4];
} philox_block;

LQ_INLINE philox_block philox(philox_block counter, uint64_t key, int rounds)
{
    uint32_t key0 = (uint32_t)key, key1 = (uint32_t)(key >> 32);
    LQ_UNROLL
    for (int round = 0; round < rounds; round++) {
        word_product a = multiply_words(counter.w[0], 0xD2511F53);
        word_product b = multiply_words(counter.w[2], 0xCD9E8D57);
        counter.w[0] = b.high ^ counter.w[1] ^ key0;
        counter.w[1] = b.low;
        counter.w[2] = a.high ^ counter.w[3] ^ key1;
        counter.w[3] = a.low;
        key0 += 0x9E3779B9;
        key1 += 0xBB67AE85;
    }
    return counter;
}

#endif
