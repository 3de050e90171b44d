/* What follows from the singular values of one matrix. */
#ifndef LQ_LINALG_SUMMARY_H
#define LQ_LINALG_SUMMARY_H

#include "core/wide.h"
#include "linalg/singular_value.h"

static inline lq_wide lq_wide_sigma(lq_singular_value value)
{
    return ldexpf128((lq_wide)value.high + value.low, value.exponent);
}

/* These take `count` values, largest first. */

/* How many exceed `tolerance` times the largest. */
size_t lq_rank(const lq_singular_value *values, size_t count, double tolerance);

/* For count > 0. Infinite if the last value is zero. */
lq_wide lq_condition_number(const lq_singular_value *values, size_t count);

/* log |det| of a square matrix, whose determinant itself may lie outside any range. */
lq_wide lq_log_product(const lq_singular_value *values, size_t count);

#endif
