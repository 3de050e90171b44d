/* cmocka, and checks that print what they found. */
#ifndef LQ_TESTS_UNIT_EXPECT_H
#define LQ_TESTS_UNIT_EXPECT_H

#include "core/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline void expect_success(lq_error error)
{
    if (error)
        fail_msg("%s", error->message);
}

static inline void expect_near(double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%.17g is not within %.3g of %.17g", found, tolerance, expected);
}

/* The mean of a series is within four standard errors of a value that has an error of its own.
 * The series' error comes from 40 bins, and may not exceed `resolution`. */
static inline void expect_mean(const double *series, size_t count, double expected,
                               double its_error, double resolution)
{
    enum { BINS = 40 };
    size_t size = count / BINS;
    double sum = 0, squares = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        double deviation = 0;
        for (size_t i = 0; i < size; i++)
            deviation += (series[bin * size + i] - expected) / (double)size;
        sum += deviation;
        squares += deviation * deviation;
    }
    double error = sqrt((squares - sum * sum / BINS) / (BINS * (BINS - 1)));
    expect_near(error, 0, resolution);
    expect_near(expected + sum / BINS, expected, 4 * hypot(error, its_error));
}

#endif
