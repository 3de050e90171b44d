/* The cases that the CPU and the GPU must both pass, and what passing means. */
#include "tests/reference/svd.h"

#include <stdio.h>
#include <stdlib.h>

#define SHAPE(m, n) .rows = (m), .columns = (n)
#define INNER(m, n) .inner_rows = (m), .inner_columns = (n)

const svd_case small_svd_cases[] = {
    {"1 x 1", SHAPE(1, 1)},
    {"one row", SHAPE(1, 9)},
    {"one column", SHAPE(9, 1)},
    {"square", SHAPE(13, 13)},
    {"tall", SHAPE(37, 10)},
    {"wide", SHAPE(6, 19)},
    {"graded columns", SHAPE(20, 16), .column_decades = 24},
    {"graded rows", SHAPE(16, 16), .row_decades = 24},
    {"graded rows, wide", SHAPE(9, 14), .row_decades = 24},
    {"graded both ways", SHAPE(14, 14), .row_decades = 12, .column_decades = 12},
    {"graded rows with zeros", SHAPE(15, 12), .pattern = SVD_HOLLOW, .row_decades = 40},
    {"near 1e308", SHAPE(12, 10), .exponent = 1023},
    {"near 1e-300", SHAPE(12, 10), .exponent = -997},
    {"subnormal", SHAPE(12, 10), .exponent = -1050},
    {"columns from 1e300 to 1e-300", SHAPE(12, 10), .column_decades = 600},
    {"rows from 1e290 to 1e-290", SHAPE(10, 10), .row_decades = 580},
    {"low rank", SHAPE(12, 9), .pattern = SVD_LOW_RANK},
    {"low rank, wide", SHAPE(7, 12), .pattern = SVD_LOW_RANK},
    {"ones", SHAPE(24, 24), .pattern = SVD_ONES},
    {"zero", SHAPE(7, 5), .pattern = SVD_ZERO},
    {"equal values", SHAPE(11, 11), .pattern = SVD_REFLECTION},
    {"upper triangular", SHAPE(9, 9), .pattern = SVD_UPPER, .column_decades = 24},
    {"lower triangular", SHAPE(9, 9), .pattern = SVD_LOWER, .column_decades = 24},
    {NULL},
};

const svd_case large_svd_cases[] = {
    {"square", SHAPE(13, 13), INNER(11, 11)},
    {"tall", SHAPE(30, 10), INNER(15, 11)},
    {"wide", SHAPE(10, 14), INNER(11, 13)},
    {"graded columns", SHAPE(15, 14), INNER(13, 12), .column_decades = 24},
    {"gently graded columns", SHAPE(20, 19), INNER(16, 15), .column_decades = 6},
    {"steeply graded columns", SHAPE(20, 20), INNER(19, 19), .column_decades = 120},
    {"graded rows", SHAPE(12, 12), INNER(12, 12), .row_decades = 24},
    {"graded both ways", SHAPE(12, 12), INNER(11, 11), .row_decades = 12, .column_decades = 12},
    {"graded rows with zeros", SHAPE(12, 12), INNER(11, 11), SVD_HOLLOW, .row_decades = 80},
    {"near 1e308", SHAPE(12, 10), INNER(11, 10), .exponent = 1022},
    {"near 1e-300", SHAPE(12, 10), INNER(11, 10), .exponent = -997},
    {"columns from 1e300 to 1e-300", SHAPE(12, 10), INNER(11, 10), .column_decades = 600},
    {"low rank", SHAPE(12, 11), INNER(11, 10), SVD_LOW_RANK},
    {"ones", SHAPE(12, 11), INNER(11, 10), SVD_ONES},
    {"zero", SHAPE(12, 11), INNER(11, 10), SVD_ZERO},
    {"equal values", SHAPE(12, 12), INNER(11, 11), SVD_REFLECTION},
    {"lower triangular", SHAPE(8, 8), INNER(7, 7), SVD_LOWER, .row_decades = 12},
    {NULL},
};

const svd_case batched_svd_cases[] = {
    {"4 x 4", SHAPE(4, 4), .column_decades = 24, .count = 300},
    {"5 x 8", SHAPE(5, 8), .row_decades = 24, .count = 51},
    {"16 x 16", SHAPE(4, 4), INNER(4, 4), .row_decades = 12, .column_decades = 12, .count = 40},
    {"32 x 32", SHAPE(8, 8), INNER(4, 4), .column_decades = 24, .count = 20},
    {"low rank", SHAPE(8, 6), .pattern = SVD_LOW_RANK, .count = 5},
    {"lower triangular", SHAPE(6, 6), .pattern = SVD_LOWER, .row_decades = 12, .count = 7},
    {"90 x 72", SHAPE(10, 9), INNER(9, 8), .column_decades = 24, .count = 3},
    {NULL},
};

/* A few roundings, four more per row, and what the sensitivity of the values makes of them. */
static bool within_bounds(svd_errors errors, const lq_matrix *a, double condition,
                          bool double_double)
{
    double roundoff = double_double ? 0x1p-104 : 0x1p-53;
    double n = (double)(a->rows > a->columns ? a->rows : a->columns);
    double bound = 4 * (n + 4) * roundoff;
    return errors.values <= bound + 4 * condition * roundoff && errors.residual <= bound &&
           errors.orthogonality <= bound;
}

bool svd_case_passes(svd_case c, bool is_complex, lq_svd_options options, bool verbose)
{
    lq_matrix a;
    quad *values;
    lq_svd_result result;
    double condition = make_svd_case(c, is_complex, &a, &values);
    lq_error error = lq_svd(&a, options, &result);
    svd_errors errors = error ? (svd_errors){NAN, NAN, NAN} : svd_errors_of(&a, &result, values);
    bool passed = within_bounds(errors, &a, condition, options.double_double);
    if (verbose || !passed)
        printf("# %s: %s, %zu x %zu, %s %s: values %.1e, residual %.1e, orthogonality %.1e %s\n",
               passed ? "ok" : "FAILED", c.name, a.rows, a.columns, is_complex ? "complex" : "real",
               options.double_double ? "double-double" : "double", errors.values, errors.residual,
               errors.orthogonality, error ? error->message : "");
    lq_error_free(error);
    lq_svd_free(&result);
    lq_matrix_free(&a);
    free(values);
    return passed;
}
