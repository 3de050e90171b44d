#include "linalg/summary.h"

size_t lq_rank(const lq_singular_value *values, size_t count, double tolerance)
{
    size_t rank = 0;
    while (rank < count && values[rank].high > 0 &&
           (tolerance == 0 || lq_wide_sigma(values[rank]) > tolerance * lq_wide_sigma(values[0])))
        rank++;
    return rank;
}

lq_wide lq_condition_number(const lq_singular_value *values, size_t count)
{
    lq_singular_value last = values[count - 1];
    return last.high > 0 ? lq_wide_sigma(values[0]) / lq_wide_sigma(last) : INFINITY;
}

lq_wide lq_log_product(const lq_singular_value *values, size_t count)
{
    lq_wide product = 1, octaves = 0;
    for (size_t i = 0; i < count; i++) {
        product *= (lq_wide)values[i].high + values[i].low;
        octaves += values[i].exponent;
        if (product >= 2) {
            product /= 2;
            octaves += 1;
        }
    }
    return logf128(product) + octaves * logf128(2);
}
