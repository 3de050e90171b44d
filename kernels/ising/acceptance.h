/* Which of a strip's 256 spins would accept a flip of each class: independent bits, each set with
 * the Boltzmann probability p, from a few random bits per spin.
 *
 * A bit is set if its own random number of `planes` binary digits is below the leading digits of p,
 * or if a dart hits it. Darts fall uniformly and their number is Poisson distributed, so each bit
 * is hit independently, and their mean makes up the rest of p. Above 1/2, 1 - p is drawn and
 * inverted. lib/ising/acceptance.c makes the tables. */
#ifndef LQ_KERNELS_ISING_ACCEPTANCE_H
#define LQ_KERNELS_ISING_ACCEPTANCE_H

#include "kernels/ising/board.h"
#include "kernels/philox.h"

/* Seven rounds are the fewest that pass BigCrush (Salmon et al., table 2). */
enum { SWEEP_ROUNDS = 7, DART_BLOCKS = 8, BLOCKS_PER_STRIP = 64 };

/* Both numbers go into the words of the counter that the first round multiplies. */
typedef struct {
    uint64_t key;
    uint32_t half_sweep;
    word strip; /* counted through the whole population */
} strip_stream;

LQ_INLINE philox_block strip_block(strip_stream stream, uint32_t number)
{
    word zero = splat_word(0), place = splat_word(stream.half_sweep * BLOCKS_PER_STRIP + number);
    philox_block counter = {{place, zero, stream.strip, zero}};
    return philox(counter, stream.key, SWEEP_ROUNDS);
}

LQ_INLINE word majority(word a, word b, word c)
{
    return (a & b) | (c & (a | b));
}

/* Each digit, from the last to the first, halves the probability and adds half its own value. */
LQ_INLINE void compare_digits(const ising_acceptance *table, int classes, strip_stream stream,
                              word accept[ISING_CLASSES][ISING_ROWS])
{
    LQ_UNROLL
    for (int i = 0; i < classes * ISING_ROWS; i++)
        accept[i / ISING_ROWS][i % ISING_ROWS] = splat_word(0);
    LQ_ROLLED
    for (uint32_t plane = 0; plane < table->planes; plane++) {
        philox_block bits[2] = {strip_block(stream, 2 * plane), strip_block(stream, 2 * plane + 1)};
        LQ_UNROLL
        for (int c = 0; c < classes; c++) {
            word digit = splat_word(table->digit[plane][c]);
            LQ_UNROLL
            for (int row = 0; row < ISING_ROWS; row++)
                accept[c][row] = majority(accept[c][row], bits[row / 4].w[row % 4], digit);
        }
    }
}

/* The first random word is the strip's luck, which decides how many darts there are. */
LQ_INLINE void throw_darts(const ising_acceptance *table, int c, strip_stream stream, word *board)
{
    uint32_t first = 2 * ISING_MAX_PLANES + c * DART_BLOCKS;
    philox_block block = strip_block(stream, first);
    word luck = block.w[0];
    LQ_ROLLED
    for (uint32_t done = 0; done < DART_BLOCKS; done++) {
        const uint32_t *bounds = &table->more_than[c][16 * done];
        LQ_UNROLL
        for (int i = 1; i <= 4; i++, bounds += 4) {
            if (!any_below(luck, bounds[0]))
                return;
            if (i == 4)
                block = strip_block(stream, first + done + 1);
            throw_four(board, block.w[i % 4], luck, bounds);
        }
    }
}

LQ_INLINE void draw_acceptances(const ising_acceptance *table, int classes, strip_stream stream,
                                word *board, word accept[ISING_CLASSES][ISING_ROWS])
{
    compare_digits(table, classes, stream, accept);
    LQ_UNROLL
    for (int c = 0; c < classes; c++) {
        LQ_UNROLL
        for (int row = 0; row < ISING_ROWS; row++)
            board[row * BOARD_PITCH] = accept[c][row];
        throw_darts(table, c, stream, board);
        LQ_UNROLL
        for (int row = 0; row < ISING_ROWS; row++)
            accept[c][row] = board[row * BOARD_PITCH] ^ table->invert[c];
    }
}

#endif
