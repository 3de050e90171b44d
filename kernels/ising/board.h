/* A board is ISING_ROWS words in which a dart sets one bit. A CPU holds a board per lane in vector
 * registers. A GPU cannot index registers, so each thread has a column of shared memory. */
#ifndef LQ_KERNELS_ISING_BOARD_H
#define LQ_KERNELS_ISING_BOARD_H

#include "kernels/backend/words.h"
#include "kernels/ising/state.h"

#ifdef __CUDACC__

enum { BOARD_PITCH = 32 };

/* Over the warp, all of whose threads must call it. */
LQ_INLINE bool any_below(word value, uint32_t bound)
{
    return __any_sync(~0u, value < bound);
}

/* Byte i of `darts` names a row and a bit, which is set if luck < bounds[i]. */
LQ_INLINE void throw_four(word *board, word darts, word luck, const uint32_t *bounds)
{
    uint32_t address = __cvta_generic_to_shared(board);
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
        /* One dot product picks the byte, scales it and adds it. */
        uint32_t row = __dp4a(darts & 0xE0E0E0E0, (uint32_t)sizeof(word) << 8 * i, address);
        atomicOr((word *)__cvta_shared_to_generic(row),
                 __funnelshift_l(0, luck < bounds[i], darts >> 8 * i));
    }
}

#elif LQ_LANES == 16

/* GCC does not find the mask registers of AVX-512 by itself. */
enum { BOARD_PITCH = 1 };

LQ_INLINE __mmask16 lanes_below(word value, uint32_t bound)
{
    return _mm512_cmplt_epu32_mask((__m512i)value, (__m512i)splat_word(bound));
}

LQ_INLINE bool any_below(word value, uint32_t bound)
{
    return lanes_below(value, bound);
}

LQ_INLINE void throw_four(word *board, word darts, word luck, const uint32_t *bounds)
{
    LQ_UNROLL
    for (int i = 0; i < 4; i++, darts >>= 8) {
        __m512i bit = _mm512_maskz_rolv_epi32(lanes_below(luck, bounds[i]), (__m512i)splat_word(1),
                                              (__m512i)darts);
        __mmask16 upper = _mm512_test_epi32_mask((__m512i)darts, (__m512i)splat_word(0x80));
        __m512i upper_bit = _mm512_maskz_mov_epi32(upper, bit),
                halves[2] = {bit ^ upper_bit, upper_bit};
        LQ_UNROLL
        for (uint32_t row = 0; row < ISING_ROWS; row++) {
            __m512i old = (__m512i)board[row], target = (__m512i)splat_word(row % 4 * 32);
            __mmask16 hit = _mm512_cmpeq_epi32_mask((__m512i)(darts & 0x60), target);
            board[row] = (word)_mm512_mask_or_epi32(old, hit, old, halves[row / 4]);
        }
    }
}

#else

enum { BOARD_PITCH = 1 };

LQ_INLINE bool any_below(word value, uint32_t bound)
{
    typedef uint64_t pairs __attribute__((vector_size(sizeof(word))));
    pairs below = (pairs)(value < bound);
    uint64_t any = 0;
    LQ_UNROLL
    for (int pair = 0; pair < LQ_LANES / 2; pair++)
        any |= below[pair];
    return any;
}

LQ_INLINE void throw_four(word *board, word darts, word luck, const uint32_t *bounds)
{
    LQ_UNROLL
    for (int i = 0; i < 4; i++, darts >>= 8) {
        word bit = (word)(luck < bounds[i]) >> 31 << (darts & 31), target = darts & 0xE0;
        LQ_UNROLL
        for (uint32_t row = 0; row < ISING_ROWS; row++)
            board[row] |= bit & (word)(target == 32 * row);
    }
}

#endif

#endif
