#include "stats/sums.h"

double lq_sum_about(const double *value, size_t count, double centre)
{
    if (count > 256)
        return lq_sum_about(value, count / 2, centre) +
               lq_sum_about(value + count / 2, count - count / 2, centre);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += value[i] - centre;
    return sum;
}

double lq_mean_of(const double *value, size_t count)
{
    double rough = value[0] + lq_sum_about(value, count, value[0]) / (double)count;
    return rough + lq_sum_about(value, count, rough) / (double)count;
}
