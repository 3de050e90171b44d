/* The CPU back end's functions against libm and Random123, and the SU(2) heat bath against its
 * exact moments. Included once for each precision. */
#include "kernels/heatbath.h"
#include "tests/unit/expect.h"

#include <Random123/philox.h>
#include <float.h>

static const double EPSILON = sizeof(scalar) == sizeof(double) ? DBL_EPSILON : FLT_EPSILON;

static random_stream stream_number(uint32_t number)
{
    word sites;
    for (int lane = 0; lane < LQ_LANES; lane++)
        sites[lane] = number * LQ_LANES + lane;
    return open_stream(1, 0, sites, RANDOM_HEATBATH, 0);
}

static void philox_is_that_of_random123(void **state)
{
    (void)state;
    philox_block counter = stream_number(7).counter;
    for (uint64_t key = 1; key < UINT64_MAX / 3; key *= 3) {
        philox_block found = philox(counter, key, PHILOX_ROUNDS);
        for (int lane = 0; lane < LQ_LANES; lane++) {
            philox4x32_ctr_t own = {
                {counter.w[0][lane], counter.w[1][lane], counter.w[2][lane], counter.w[3][lane]}};
            own = philox4x32(own, ((philox4x32_key_t){{(uint32_t)key, (uint32_t)(key >> 32)}}));
            for (int i = 0; i < 4; i++)
                assert_int_equal(found.w[i][lane], own.v[i]);
        }
        counter = found;
    }
}

static void functions_are_those_of_libm(void **state)
{
    (void)state;
    random_stream stream = stream_number(0);
    for (int i = 0; i < 20000; i++) {
        real r[4], sine, cosine;
        draw_uniform(&stream, r);
        real x = r[0] * splat(ldexp(1, -(i % 34))), turns = 5 * r[1] - 1, logarithms = logarithm(x);
        sine_cosine_of_turns(turns, &sine, &cosine);
        for (int lane = 0; lane < LQ_LANES; lane++) {
            long double angle = 2 * M_PIl * turns[lane];
            double exact = (double)logl(x[lane]);
            expect_near(logarithms[lane], exact, 3 * EPSILON * fabs(exact));
            expect_near(sine[lane], (double)sinl(angle), 2 * EPSILON);
            expect_near(cosine[lane], (double)cosl(angle), 2 * EPSILON);
        }
    }
    expect_near(logarithm(splat(1))[0], 0, 0);
    expect_near(to_real(splat_word(UINT32_MAX))[0], UINT32_MAX, EPSILON * UINT32_MAX);
}

/* Of the density sqrt(1 - a0^2) exp(alpha a0), by the midpoint rule in the angle. */
static double exact_moment(double alpha, int power)
{
    enum { POINTS = 20000 };
    double sum = 0, norm = 0;
    for (int i = 0; i < POINTS; i++) {
        double angle = M_PI * (i + 0.5) / POINTS;
        double weight = pow(sin(angle), 2) * exp(alpha * (cos(angle) - 1));
        sum += weight * pow(cos(angle), power);
        norm += weight;
    }
    return sum / norm;
}

static void heat_bath_has_the_exact_moments(void **state)
{
    (void)state;
    enum { DRAWS = 400000 };
    static double series[4][DRAWS];
    const double alphas[] = {0, 0.1, 0.85, 0.87, 2, 8, 1000};
    expect_near(exact_moment(8, 1), 0.819249, 1e-6); /* I_2(8) / I_1(8) */
    for (size_t a = 0; a < COUNT_OF(alphas); a++) {
        for (uint32_t i = 0; i < DRAWS; i += LQ_LANES) {
            quaternion q = draw_rotation(stream_number((uint32_t)a * DRAWS + i), splat(alphas[a]));
            real terms[4] = {q.s.re, q.s.re * q.s.re, q.s.im + q.t.re + q.t.im,
                             q.s.im * q.s.im + 2 * q.t.re * q.t.re - 3 * q.t.im * q.t.im};
            for (int lane = 0; lane < LQ_LANES; lane++) {
                expect_near(quaternion_norm(q)[lane], 1, 8 * EPSILON);
                for (int k = 0; k < 4; k++)
                    series[k][i + lane] = terms[k][lane];
            }
        }
        expect_mean(series[0], DRAWS, exact_moment(alphas[a], 1), 0, 1.2e-3);
        expect_mean(series[1], DRAWS, exact_moment(alphas[a], 2), 0, 1.2e-3);
        expect_mean(series[2], DRAWS, 0, 0, 2e-3);
        expect_mean(series[3], DRAWS, 0, 0, 3e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(philox_is_that_of_random123),
                                       cmocka_unit_test(functions_are_those_of_libm),
                                       cmocka_unit_test(heat_bath_has_the_exact_moments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
