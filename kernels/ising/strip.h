/* The Metropolis update and the measurement of one strip, for all the replicas of a word. */
#ifndef LQ_KERNELS_ISING_STRIP_H
#define LQ_KERNELS_ISING_STRIP_H

#include "kernels/ising/acceptance.h"
#include "kernels/ising/live.h"

/* Constants in each instance of a kernel. */
typedef struct {
    int dimensions;
    bool disordered;
    int height;
} strip_kind;

/* Expands CASE(dimensions, disordered, height) for each kind, in the order of kind_number. */
#define FOR_EACH_HEIGHT(CASE, ...) CASE(__VA_ARGS__, 2) CASE(__VA_ARGS__, 8)
#define FOR_EACH_DISORDER(CASE, d) FOR_EACH_HEIGHT(CASE, d, 0) FOR_EACH_HEIGHT(CASE, d, 1)
#define FOR_EACH_STRIP_KIND(CASE) FOR_EACH_DISORDER(CASE, 2) FOR_EACH_DISORDER(CASE, 3)

static inline int kind_number(const ising_state *state)
{
    return 4 * (state->shape.dimensions == 3) + 2 * state->disordered +
           (state->shape.height == ISING_ROWS);
}

/* `step`, or the way round a boundary of that period. */
LQ_INLINE int step_to(ising_segment segment, int neighbour, int step, int period)
{
    return segment.wraps >> neighbour & 1 ? step - period : step;
}

/* Which bonds of a row's spin have positive energy. `facing` is that of the first row. */
LQ_INLINE void find_broken(strip_kind kind, ising_shape shape, ising_segment segment, int row,
                           word spin, const word *facing, word broken[6])
{
    int layer = (int)shape.layer, half = (int)shape.sites / 2, line = (int)shape.length / 2;
    int here = row * layer, below = here - layer, above = here + layer;
    broken[ISING_FACING] = facing[here];
    broken[ISING_SIDE] = (facing + segment.side[row % 2])[here];
    broken[ISING_BELOW] = facing[row > 0 ? below : step_to(segment, ISING_BELOW, below, -half)];
    broken[ISING_ABOVE] =
        facing[row + 1 < kind.height ? above : step_to(segment, ISING_ABOVE, above, half)];
    if (kind.dimensions == 3) {
        broken[ISING_FRONT] = (facing + step_to(segment, ISING_FRONT, -line, -layer))[here];
        broken[ISING_BACK] = (facing + step_to(segment, ISING_BACK, line, layer))[here];
    }
    LQ_UNROLL
    for (int n = 0; n < 2 * kind.dimensions; n++) {
        uint32_t negative = kind.disordered && segment.negative >> (kind.height * n + row) & 1;
        broken[n] ^= spin ^ -negative;
    }
}

LQ_INLINE word choose(word condition, word yes, word no)
{
    return (condition & yes) | (~condition & no);
}

/* With n broken bonds a flip costs 4 (dimensions - n). */
LQ_INLINE word metropolis_flips(int dimensions, const word broken[6],
                                word accept[ISING_CLASSES][ISING_ROWS], int row)
{
    word one = broken[0] ^ broken[1] ^ broken[2], two = majority(broken[0], broken[1], broken[2]);
    if (dimensions == 2)
        return two | choose(one ^ broken[3], accept[0][row], one | accept[1][row]);
    word other_one = broken[3] ^ broken[4] ^ broken[5];
    word other_two = majority(broken[3], broken[4], broken[5]);
    word odd = one ^ other_one, carry = one & other_one;
    return majority(two, other_two, carry) | choose(two | other_two | carry, odd | accept[0][row],
                                                    choose(odd, accept[1][row], accept[2][row]));
}

/* The segment that holds a strip's rows from `start` on. The last strips may lack it. */
LQ_INLINE bool find_segment(strip_kind kind, ising_shape shape, const ising_segment *segments,
                            uint32_t strip, int start, ising_segment *segment)
{
    uint32_t number = strip + start / kind.height * shape.strips;
    if (start > 0 && number >= shape.segments)
        return false;
    *segment = segments[number];
    return true;
}

LQ_INLINE void update_strip(strip_kind kind, ising_shape shape, const ising_segment *segments,
                            uint32_t colour, uint32_t strip, word accept[ISING_CLASSES][ISING_ROWS],
                            word *lattice)
{
    ising_segment segment;
    LQ_UNROLL
    for (int start = 0; start < ISING_ROWS; start += kind.height) {
        if (!find_segment(kind, shape, segments + colour * shape.segments, strip, start, &segment))
            return;
        word *own = lattice + (colour * (shape.sites / 2) + segment.first);
        const word *facing = lattice + ((colour ^ 1) * (shape.sites / 2) + segment.first);
        word spins[ISING_ROWS], broken[6];
        LQ_UNROLL
        for (int row = 0; row < kind.height; row++) {
            spins[row] = own[row * (int)shape.layer];
            find_broken(kind, shape, segment, row, spins[row], facing, broken);
            spins[row] ^= metropolis_flips(kind.dimensions, broken, accept, start + row);
        }
        LQ_UNROLL
        for (int row = 0; row < kind.height; row++)
            own[row * (int)shape.layer] = spins[row];
    }
}

/* A count for each replica: digit[i] holds their i-th binary digits. */
enum { TALLY_DIGITS = 6 };
typedef struct {
    word digit[TALLY_DIGITS];
} tally;

typedef struct {
    tally broken, down, unlike;
} strip_counts;

LQ_INLINE void add_two(tally *sum, word a, word b)
{
    word carry = majority(sum->digit[0], a, b);
    sum->digit[0] ^= a ^ b;
    LQ_UNROLL
    for (int i = 1; i < TALLY_DIGITS; i++) {
        word next = sum->digit[i] & carry;
        sum->digit[i] ^= carry;
        carry = next;
    }
}

/* Counts over a strip of colour 0, its bonds, and the sites that face it. */
LQ_INLINE void count_strip(strip_kind kind, ising_shape shape, const ising_segment *segments,
                           uint32_t strip, const word *lattice, const word *partner,
                           strip_counts *counts)
{
    uint32_t half = shape.sites / 2;
    ising_segment segment;
    LQ_UNROLL
    for (int i = 0; i < ISING_ROWS; i++) {
        int row = i % kind.height;
        if (row == 0 && !find_segment(kind, shape, segments, strip, i, &segment))
            return;
        uint32_t site = segment.first + row * shape.layer;
        word even = lattice[site], odd = lattice[half + site], broken[6];
        find_broken(kind, shape, segment, row, even, lattice + half + segment.first, broken);
        LQ_UNROLL
        for (int n = 0; n < 2 * kind.dimensions; n += 2)
            add_two(&counts->broken, broken[n], broken[n + 1]);
        add_two(&counts->down, even, odd);
        add_two(&counts->unlike, even ^ partner[site], odd ^ partner[half + site]);
    }
}

#endif
