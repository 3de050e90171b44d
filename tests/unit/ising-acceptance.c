/* The Metropolis decisions have the Boltzmann probability, and are independent. */
#if defined __AVX512F__
#define LQ_LANES 16
#else
#define LQ_LANES 4
#endif

#include "ising/acceptance.h"
#include "kernels/ising/acceptance.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { BITS = ISING_GROUP * ISING_ROWS, STRIPS = 1 << 15 };

/* What the table implies for one bit, by the rules of kernels/ising/acceptance.h. */
static long double implied_chance(const ising_acceptance *table, int c)
{
    long double by_digits = 0, by_darts = 0;
    for (uint32_t plane = 0; plane < table->planes; plane++)
        by_digits = (by_digits + (table->digit[plane][c] != 0)) / 2;
    for (int n = 0; n < ISING_MAX_DARTS; n++)
        by_darts += table->more_than[c][n] * 0x1p-32L * powl(1 - 1.0L / BITS, n) / BITS;
    long double set = by_digits + (1 - by_digits) * by_darts;
    return table->invert[c] ? 1 - set : set;
}

static void tables_are_exact_to_32_bits(void **state)
{
    (void)state;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++)
        for (int i = 0; i < 3000; i++) {
            double beta = i < 1000 ? pow(1.04, i - 700) : (i - 1000) * 0.001;
            ising_acceptance table = lq_ising_acceptance(dimensions, beta);
            for (int c = 0; c < (int)dimensions; c++)
                assert_true(fabsl(implied_chance(&table, c) - expl(-4.0L * (c + 1) * beta)) <
                            0x1p-32L);
        }
}

typedef struct {
    double each[BITS];             /* how often each bit was set */
    double apart[BITS];            /* the sum of products of deviations of bits this far apart */
    double next_strip, next_sweep; /* the same, for the numbers of set bits */
    double count_squares;
} tallies;

static void add_strip(const uint32_t rows[ISING_ROWS], double p, tallies *sums)
{
    for (int i = 0; i < BITS; i++)
        sums->each[i] += rows[i / 32] >> i % 32 & 1;
    int count = 0;
    for (int row = 0; row < ISING_ROWS; row++)
        count += __builtin_popcount(rows[row]);
    sums->count_squares += pow(count - BITS * p, 2);
    for (int gap = 1; gap < BITS; gap++) {
        int both = 0;
        for (int row = 0; row < ISING_ROWS; row++) {
            uint32_t other = rows[(row + gap / 32) % ISING_ROWS];
            both += __builtin_popcount(rows[row] & (other << gap % 32 | other >> (-gap & 31)));
        }
        sums->apart[gap] += both - 2 * p * count + BITS * p * p;
    }
}

static void draw(const ising_acceptance *table, int c, uint32_t half_sweep, uint32_t first,
                 uint32_t rows[LQ_LANES][ISING_ROWS], double deviations[LQ_LANES], double p)
{
    word board[ISING_ROWS], accept[ISING_CLASSES][ISING_ROWS];
    strip_stream stream = {1, half_sweep, splat_word(first)};
    for (int lane = 0; lane < LQ_LANES; lane++)
        stream.strip[lane] += lane;
    draw_acceptances(table, ISING_CLASSES, stream, board, accept);
    for (int lane = 0; lane < LQ_LANES; lane++) {
        deviations[lane] = -BITS * p;
        for (int row = 0; row < ISING_ROWS; row++)
            deviations[lane] += __builtin_popcount(rows[lane][row] = accept[c][row][lane]);
    }
}

/* About 5000 of these are made, and one in 26 million lies beyond 5.5 standard deviations. */
static void assert_near_zero(double sum, double variance)
{
    assert_true(fabs(sum) < 5.5 * sqrt(variance));
}

static void check_class(double beta, int c)
{
    ising_acceptance table = lq_ising_acceptance(ISING_CLASSES, beta);
    double p = exp(-4 * (c + 1) * beta), v = p * (1 - p), total = 0;
    tallies sums = {0};
    for (uint32_t first = 0; first < STRIPS; first += LQ_LANES) {
        uint32_t rows[LQ_LANES][ISING_ROWS];
        double later[LQ_LANES], now[LQ_LANES];
        draw(&table, c, 1, first, rows, later, p);
        draw(&table, c, 0, first, rows, now, p);
        for (int lane = 0; lane < LQ_LANES; lane++) {
            add_strip(rows[lane], p, &sums);
            total += now[lane];
            sums.next_sweep += now[lane] * later[lane];
            sums.next_strip += lane % 2 ? now[lane] * now[lane - 1] : 0;
        }
    }
    double spread = BITS * v;
    assert_near_zero(total, STRIPS * spread);
    assert_near_zero(sums.next_sweep, STRIPS * spread * spread);
    assert_near_zero(sums.next_strip, STRIPS * spread * spread / 2);
    assert_near_zero(sums.count_squares - STRIPS * spread,
                     STRIPS * spread * (2 * spread + 1 - 6 * v));
    for (int i = 0; i < BITS; i++) {
        /* A gap that is its own opposite meets each pair twice. */
        double meetings = i % 128 == 0 || i % 128 == 16 ? 2 : 1;
        assert_near_zero(sums.each[i] - STRIPS * p, STRIPS * v);
        assert_near_zero(sums.apart[i], meetings * STRIPS * spread * v);
    }
}

static void decisions_are_independent_and_have_their_probability(void **state)
{
    (void)state;
    for (int c = 0; c < ISING_CLASSES; c++) {
        check_class(0.005, c);
        check_class(0.1, c);
        check_class(0.44 / (c == 2 ? 2 : 1), c);
    }
    check_class(1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_are_exact_to_32_bits),
        cmocka_unit_test(decisions_are_independent_and_have_their_probability),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
