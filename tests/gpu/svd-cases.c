/* Holds every GPU path of the SVD to the reference values and to the bounds that the CPU meets. */
#include "core/log.h"
#include "tests/reference/svd.h"

#include <stdio.h>
#include <stdlib.h>

#define SHAPE(m, n, inner_m, inner_n)                                                              \
    .rows = (m), .columns = (n), .inner_rows = (inner_m), .inner_columns = (inner_n)

/* Sizes at which the libraries change their own methods. */
static const svd_case largest_cases[] = {
    {"square", SHAPE(32, 32, 32, 32)},
    {"graded columns", SHAPE(48, 46, 48, 46), .column_decades = 24},
    {"graded rows", SHAPE(32, 32, 32, 32), .row_decades = 24},
    {"tall, graded both ways", SHAPE(128, 23, 128, 22), .row_decades = 12, .column_decades = 12},
    {NULL},
};

int main(void)
{
    const lq_svd_options plain = {true, true, .device = LQ_GPU, .method = LQ_SVD_PLAIN};
    const lq_svd_options blocked = {true, true, .device = LQ_GPU, .method = LQ_SVD_BLOCKED};
    const lq_svd_options extended = {true, true, .double_double = true, .device = LQ_GPU};
    const lq_svd_options values = {.device = LQ_GPU};
    const struct {
        const svd_case *cases;
        lq_svd_options options;
    } runs[] = {
        {small_svd_cases, plain},      {small_svd_cases, extended}, {small_svd_cases, values},
        {large_svd_cases, plain},      {large_svd_cases, extended}, {large_svd_cases, values},
        {large_svd_cases, blocked},    {largest_cases, blocked},    {batched_svd_cases, plain},
        {batched_svd_cases, extended},
    };
    lq_device device;
    lq_error error = lq_choose_device("gpu", true, &device);
    if (error) {
        lq_message("%s", error->message);
        return EXIT_FAILURE;
    }
    int count = 0, failures = 0;
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++)
        for (const svd_case *c = runs[i].cases; c->name; c++)
            for (int is_complex = 0; is_complex < 2; is_complex++, count++)
                failures += !svd_case_passes(*c, is_complex, runs[i].options, getenv("V"));
    printf("%d of %d decompositions are within their bounds\n", count - failures, count);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
