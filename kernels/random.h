/* Random numbers that depend only on the chain, the update, the site and what they are for. */
#ifndef LQ_KERNELS_RANDOM_H
#define LQ_KERNELS_RANDOM_H

#include "kernels/complex.h"
#include "kernels/philox.h"

/* Changing these, or the layout of the counter, changes every chain. */
typedef enum {
    RANDOM_START = 1,
    RANDOM_HEATBATH = 2,
    RANDOM_ANNEALING = 3,
    RANDOM_MOMENTA = 4
} random_purpose;

typedef struct {
    uint64_t key;
    philox_block counter;
} random_stream;

/* One of 256 streams for a site, update and purpose. Each has 2^20 draws. */
LQ_INLINE random_stream open_stream(uint64_t key, uint64_t update, word site_number,
                                    random_purpose purpose, int which)
{
    random_stream stream = {
        key,
        {{site_number, splat_word((uint32_t)update), splat_word((uint32_t)(update >> 32)),
          splat_word((uint32_t)purpose << 28 | (uint32_t)which << 20)}}};
    return stream;
}

/* Four numbers in (0, 1]: the midpoints of 2^32 equal intervals. */
LQ_INLINE void draw_uniform(random_stream *stream, real uniform[4])
{
    philox_block bits = philox(stream->counter, stream->key, PHILOX_ROUNDS);
    stream->counter.w[3] = stream->counter.w[3] + 1;
    LQ_UNROLL
    for (int i = 0; i < 4; i++)
        uniform[i] = (to_real(bits.w[i]) + splat(0.5)) * splat(1 / 4294967296.0);
}

/* Two numbers with the density exp(-|z|^2) / pi. */
LQ_INLINE void draw_gaussian(random_stream *stream, cplx *first, cplx *second)
{
    real r[4];
    draw_uniform(stream, r);
    *first = scaled(phase_of_turns(r[0]), root(-logarithm(r[1])));
    *second = scaled(phase_of_turns(r[2]), root(-logarithm(r[3])));
}

#endif
