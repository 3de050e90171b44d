#define SVD_ONE_LANE
#include "kernels/svd/lanes.h"

#include "kernels/double_double.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef __float128 quad;

enum { TRIALS = 200000 };

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-52 - 1;
}

static quad wide(double_double x)
{
    return (quad)x.high + x.low;
}

/* With at most 113 bits, so that the reference holds it exactly. */
static double_double near(double high, uint64_t *state)
{
    quad x = high + (quad)high * uniform(state) * 0x1p-53;
    return dd_of((double)x, (double)(x - (double)x));
}

static double_double random_number(uint64_t *state)
{
    int exponent = (int)(60 * uniform(state));
    return near(ldexp(uniform(state), exponent), state);
}

static void assert_close(double_double found, quad exact)
{
    assert_true(found.high + found.low == found.high);
    assert_true(fabs((double)(wide(found) - exact)) <= 0x1p-102 * fabs((double)exact));
}

static void sums_products_and_quotients_have_102_bits(void **unused)
{
    (void)unused;
    uint64_t state = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        double_double a = random_number(&state), b = random_number(&state);
        assert_close(dd_add(a, b), wide(a) + wide(b));
        assert_close(dd_multiply(a, b), wide(a) * wide(b));
        assert_close(dd_divide(a, b), wide(a) / wide(b));
    }
}

static void a_sum_that_cancels_keeps_its_relative_accuracy(void **unused)
{
    (void)unused;
    uint64_t state = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        double_double a = random_number(&state);
        double_double b = near(-a.high * (1 + ldexp(uniform(&state), -trial % 60)), &state);
        assert_close(dd_add(a, b), wide(a) + wide(b));
    }
}

static void roots_have_102_bits(void **unused)
{
    (void)unused;
    uint64_t state = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        double_double a = random_number(&state);
        a = a.high < 0 ? dd_negate(a) : a;
        quad guess = sqrtl((long double)wide(a)), root = (guess + wide(a) / guess) / 2;
        assert_close(dd_root(a), root);
        assert_close(dd_reciprocal_root(a), 1 / root);
    }
    assert_close(dd_root(dd_of(0, 0)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_products_and_quotients_have_102_bits),
        cmocka_unit_test(a_sum_that_cancels_keeps_its_relative_accuracy),
        cmocka_unit_test(roots_have_102_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
