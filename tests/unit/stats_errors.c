#include "stats/correlate.h"
#include "stats/estimate.h"
#include "stats/p_value.h"
#include "table/sheet.h"
#include "tests/reference/autocorrelation.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { MOST_ROWS = 20000, TRIALS = 1000 };

static reference_row rows[MOST_ROWS];
static const lq_error_options gamma_method = {.s_factor = 2};

/* Each configuration but the first and last is kept with the chance `kept`. Returns the rows. */
static int make_chains(int chains, int length, double tau, double kept)
{
    int count = 0;
    for (int chain = 0; chain < chains; chain++) {
        double value = reference_ar1_step(0, 0.5);
        for (int time = 0; time < length; time++) {
            value = reference_ar1_step(value, tau);
            if (time == 0 || time == length - 1 || drand48() < kept)
                rows[count++] = (reference_row){chain, time, value};
        }
    }
    return count;
}

static lq_estimate estimate(int count, lq_error_options options)
{
    static int64_t config[MOST_ROWS];
    static size_t chain_end[MOST_ROWS];
    static double value[MOST_ROWS];
    for (int i = 0; i < count; i++) {
        config[i] = rows[i].time;
        chain_end[rows[i].chain] = (size_t)i + 1;
        value[i] = rows[i].value;
    }
    lq_ensemble ensemble = {NULL, (size_t)count, (size_t)rows[count - 1].chain + 1,
                            .config = config, .chain_end = chain_end};
    lq_pool pool = {.ensemble = &ensemble};
    lq_estimate result = lq_estimate_of(
        &ensemble, lq_mean(&pool, (lq_series){(size_t)count, value, NULL}), &options);
    lq_pool_release(&pool, 0);
    return result;
}

static void expect_near(double got, double expected, double tolerance)
{
    if (!(fabs(got - expected) <= tolerance))
        fail_msg("%.17g is not within %g of %.17g", got, tolerance, expected);
}

static void lagged_products_are_the_plain_sums(void **state)
{
    (void)state;
    static double value[9000];
    srand48(1);
    for (size_t i = 0; i < COUNT(value); i++)
        value[i] = drand48() - 0.5;
    for (int trial = 0; trial < 200; trial++) {
        size_t length = (size_t)pow(9000, drand48()), lags = (size_t)pow(9000, drand48());
        if (trial < 10) { /* many blocks, both of values and of lags */
            length = 9000 - 500 * (size_t)trial;
            lags = 600 + 900 * (size_t)trial;
        }
        double sums[COUNT(value)] = {0};
        size_t first = trial % 2 ? (size_t)pow((double)lags, drand48()) : 0;
        lq_add_lagged_products(value, length, first, lags, sums);
        for (size_t t = 0; t < COUNT(value); t++) {
            double plain = 0;
            for (size_t i = 0; t >= first && t < lags && i + t < length; i++)
                plain += value[i] * value[i + t];
            expect_near(sums[t], plain, 1e-11);
        }
    }
}

static void gamma_method_follows_the_reference(void **state)
{
    (void)state;
    srand48(2);
    int widest = 0;
    for (int trial = 0; trial < 48; trial++) {
        int chains = trial % 3 ? 1 : 3, length = 1000 + (int)(drand48() * 4000);
        double tau = 0.3 * pow(chains > 1 ? 20 : 1000, drand48());
        int count = make_chains(chains, length, tau, trial % 2 ? 1 : 0.7);
        lq_error_options options = {.s_factor = 1 + trial % 5, .tau_exp = trial % 4 < 2 ? 0 : 30};
        lq_estimate got = estimate(count, options);
        reference_analysis plain =
            reference_gamma_method(rows, count, length / 2, options.s_factor, options.tau_exp);
        assert_int_equal(got.window, plain.window);
        expect_near(got.value, plain.mean, 1e-13);
        expect_near(got.error / plain.error, 1, 1e-10);
        expect_near(got.tau_int / plain.tau_int, 1, 1e-10);
        expect_near(got.tau_int_error / plain.tau_int_error, 1, 1e-10);
        widest = plain.window > widest ? plain.window : widest;
    }
    assert_true(widest > 256); /* so the transforms were used */
}

/* The 1 sigma interval must hold the truth in 68 +- 4% of 1000 series, which is 2.7 standard
 * deviations of that share; sound series must hardly ever be doubted. */
static void expect_coverage(int chains, int length, double tau, lq_error_options options)
{
    int covered = 0, doubted = 0;
    srand48(3);
    for (int trial = 0; trial < TRIALS; trial++) {
        lq_estimate e = estimate(make_chains(chains, length, tau, 1), options);
        covered += fabs(e.value) < e.error;
        doubted += e.doubt[LQ_DOUBT_UNTHERMALISED] || e.doubt[LQ_DOUBT_TOO_SHORT] ||
                   e.doubt[LQ_DOUBT_CHAINS_DISAGREE];
    }
    print_message("# %d x %d rows, tau_int %g: %d covered, %d doubted\n", chains, length, tau,
                  covered, doubted);
    assert_in_range(covered, 640, 720);
    assert_in_range(doubted, 0, 5);
}

static void gamma_errors_cover_the_truth(void **state)
{
    (void)state;
    expect_coverage(1, 1000, 0.5, gamma_method);
    expect_coverage(1, 2000, 4, gamma_method);
    expect_coverage(1, 10000, 25, gamma_method);
    expect_coverage(4, 1000, 4, gamma_method);
}

static void short_chains_cover_the_truth(void **state)
{
    (void)state;
    expect_coverage(200, 1, 10, gamma_method);
    expect_coverage(200, 4, 10, gamma_method);
}

static void resampled_errors_cover_the_truth(void **state)
{
    (void)state;
    expect_coverage(1, 2000, 4, (lq_error_options){LQ_JACKKNIFE, .s_factor = 2});
    expect_coverage(1, 2000, 4, (lq_error_options){LQ_BOOTSTRAP, .s_factor = 2, .resamples = 200});
    expect_coverage(200, 4, 10, (lq_error_options){LQ_JACKKNIFE, .s_factor = 2});
}

static int count_too_short(int length, double tau)
{
    int warned = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        warned += estimate(make_chains(1, length, tau, 1), gamma_method).doubt[LQ_DOUBT_TOO_SHORT];
    print_message("# %d rows, tau_int %g: %d too short\n", length, tau, warned);
    return warned;
}

static void a_chain_is_too_short_where_its_error_fails(void **state)
{
    (void)state;
    srand48(6);
    for (int length = 100; length <= 1000; length *= 10) {
        assert_in_range(count_too_short(length, length / 50.0), 0, 150);
        assert_in_range(count_too_short(length, length / 10.0), 850, TRIALS);
    }
}

static void a_stray_configuration_does_not_close_the_window(void **state)
{
    (void)state;
    srand48(4);
    int count = make_chains(1, 4000, 10, 1);
    for (int i = 0; i < count; i++)
        rows[i].time *= 20;
    lq_estimate even = estimate(count, gamma_method);
    for (int i = count / 2; i < count; i++)
        rows[i].time -= 19;
    lq_estimate uneven = estimate(count, gamma_method);
    assert_int_equal(uneven.stride, 20);
    expect_near(uneven.error / even.error, 1, 1e-12);
    for (int i = count / 2; i < count; i++)
        rows[i].time += 2000000000;
    expect_near(estimate(count, gamma_method).error / even.error, 1, 0.02);
}

static void a_slow_start_is_found_and_its_cure_works(void **state)
{
    (void)state;
    srand48(5);
    for (int trial = 0; trial < 100; trial++) {
        int count = make_chains(1, 2000, 3, 1);
        for (int i = 0; i < count; i++)
            rows[i].value += 12 * exp(-i / (1.0 + trial));
        int drop = (int)estimate(count, gamma_method).samples_to_drop;
        assert_in_range(drop, 1 + trial, 20 * (1 + trial));
        for (int i = drop; i < count; i++)
            rows[i - drop] = rows[i];
        assert_true(fabs(estimate(count - drop, gamma_method).value) < 0.4); /* 5 errors */
    }
}

static void a_slow_start_is_found_in_a_long_chain(void **state)
{
    (void)state;
    srand48(7);
    for (int trial = 0; trial < 40; trial++) {
        int count = make_chains(1, MOST_ROWS, 0.5 + trial, 1);
        assert_int_equal(estimate(count, gamma_method).samples_to_drop, 0);
        for (int i = 0; i < count; i++)
            rows[i].value += 12 * exp(-i / 100.0);
        assert_in_range(estimate(count, gamma_method).samples_to_drop, 100, 2000);
    }
}

static void p_values_agree_with_exact_ones(void **state)
{
    (void)state;
    static double weights[1000];
    for (size_t count = 1; count <= COUNT(weights); count = 3 * count + 1)
        for (int i = -12; i <= 8; i++) {
            for (size_t j = 0; j < count; j++)
                weights[j] = 0.01;
            double chi2 = (double)count * pow(2, i / sqrt((double)count));
            double exact = gsl_cdf_chisq_Q(chi2, (double)count);
            expect_near(lq_p_value(weights, count, 0.01 * chi2) / exact, 1, 1e-7);
        }
    /* Two pairs of equal weights make a sum of two exponential variables. */
    for (int i = -4; i <= 6; i++) {
        double a = 1, b = 1e-3, chi2 = pow(2, i);
        double exact = (a * exp(-chi2 / (2 * a)) - b * exp(-chi2 / (2 * b))) / (a - b);
        expect_near(lq_p_value((double[]){a, b, a, b, 0}, 5, chi2) / exact, 1, 1e-7);
    }
}

static void errors_are_written_in_brackets(void **state)
{
    (void)state;
    static const struct {
        double value, error;
        const char *text;
    } cases[] = {
        {0.593678, 2.4e-5, "0.59368(2)"},
        {0.593678, 1.3e-5, "0.593678(13)"},
        {0.59368, 9.7e-5, "0.59368(10)"},
        {12.34, 1.42, "12.3(1.4)"},
        {12.34, 0.97, "12.3(1.0)"},
        {1234.5, 47, "1230(50)"},
        {-1e-4, 0.03, "0.00(3)"},
        {1.623e-12, 7e-14, "1.62(7)e-12"},
        {3.21e7, 4e5, "3.21(4)e7"},
        {1e9 + 1e-3, 3e-5, "1000000000.00100(3)"},
        {1.5, 0, "1.5(0)"},
        {1.5, NAN, "1.5"},
        {NAN, NAN, "NA"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *text = lq_with_error(cases[i].value, cases[i].error);
        assert_string_equal(text, cases[i].text);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lagged_products_are_the_plain_sums),
        cmocka_unit_test(gamma_method_follows_the_reference),
        cmocka_unit_test(gamma_errors_cover_the_truth),
        cmocka_unit_test(short_chains_cover_the_truth),
        cmocka_unit_test(resampled_errors_cover_the_truth),
        cmocka_unit_test(a_chain_is_too_short_where_its_error_fails),
        cmocka_unit_test(a_stray_configuration_does_not_close_the_window),
        cmocka_unit_test(a_slow_start_is_found_and_its_cure_works),
        cmocka_unit_test(a_slow_start_is_found_in_a_long_chain),
        cmocka_unit_test(p_values_agree_with_exact_ones),
        cmocka_unit_test(errors_are_written_in_brackets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
