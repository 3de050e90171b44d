#include "tests/reference/svd.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const lq_svd_options with_vectors = {.left = true, .right = true};
static const lq_svd_options extended = {.left = true, .right = true, .double_double = true};

static const lq_svd_options blocked = {.left = true, .right = true, .method = LQ_SVD_BLOCKED};

static void assert_cases_pass(const svd_case *cases, lq_svd_options options)
{
    int failures = 0;
    for (; cases->name; cases++)
        for (int is_complex = 0; is_complex < 2; is_complex++)
            failures += !svd_case_passes(*cases, is_complex, options, getenv("V"));
    assert_int_equal(failures, 0);
}

static void small_matrices_are_decomposed_accurately(void **state)
{
    (void)state;
    assert_cases_pass(small_svd_cases, with_vectors);
    assert_cases_pass(small_svd_cases, extended);
}

static void large_matrices_are_decomposed_accurately(void **state)
{
    (void)state;
    assert_cases_pass(large_svd_cases, with_vectors);
    assert_true(svd_case_passes(large_svd_cases[3], false, extended, getenv("V")));
    assert_true(svd_case_passes(large_svd_cases[2], true, extended, getenv("V")));
}

static void the_blocked_method_is_as_accurate(void **state)
{
    (void)state;
    assert_cases_pass(small_svd_cases, blocked);
    assert_cases_pass(large_svd_cases, blocked);
    assert_cases_pass(batched_svd_cases, blocked);
}

static void batches_are_decomposed_accurately(void **state)
{
    (void)state;
    assert_cases_pass(batched_svd_cases, with_vectors);
    assert_true(svd_case_passes(batched_svd_cases[1], true, extended, getenv("V")));
}

static void either_set_of_vectors_may_be_left_out(void **state)
{
    (void)state;
    for (int wanted = 0; wanted < 3; wanted++) {
        lq_svd_options options = {.left = wanted == 1, .right = wanted == 2};
        assert_cases_pass(small_svd_cases, options);
        options.method = LQ_SVD_BLOCKED;
        assert_cases_pass(small_svd_cases, options);
    }
}

static void assert_fails(const lq_matrix *a, lq_svd_options options, lq_status status,
                         const char *text)
{
    lq_svd_result result;
    lq_error error = lq_svd(a, options, &result);
    assert_true(error && error->status == status && strstr(error->message, text));
    assert_null(result.values);
    lq_error_free(error);
}

static void too_few_sweeps_give_an_error_and_no_values(void **state)
{
    (void)state;
    const svd_case cases[] = {small_svd_cases[3], large_svd_cases[3], batched_svd_cases[0]};
    for (int i = 0; i < 3; i++) {
        lq_matrix a;
        quad *values;
        make_svd_case(cases[i], false, &a, &values);
        assert_fails(&a, (lq_svd_options){.max_sweeps = 1}, LQ_UNCONVERGED, "not orthogonal");
        lq_matrix_free(&a);
        free(values);
    }
}

static void an_entry_that_is_not_finite_is_named(void **state)
{
    (void)state;
    double entries[24] = {[19] = INFINITY};
    lq_matrix a = {.count = 2, .rows = 2, .columns = 3, .is_complex = true, .entries = entries};
    assert_fails(&a, with_vectors, LQ_FAILURE,
                 "matrix 2 of the batch: the entry in row 2, column 1 is infinite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_matrices_are_decomposed_accurately),
        cmocka_unit_test(large_matrices_are_decomposed_accurately),
        cmocka_unit_test(the_blocked_method_is_as_accurate),
        cmocka_unit_test(batches_are_decomposed_accurately),
        cmocka_unit_test(either_set_of_vectors_may_be_left_out),
        cmocka_unit_test(too_few_sweeps_give_an_error_and_no_values),
        cmocka_unit_test(an_entry_that_is_not_finite_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
