#include "device/bands.h"

#include <math.h>

static const double NEGLIGIBLE = 0x1p-55;

lq_rows lq_nonzero_rows(const lq_blas *blas, lq_block a)
{
    int parts = lq_blas_parts(blas), length = a.rows * parts, first = length, end = 0;
    for (int j = 0; j < a.columns; j++) {
        const double *column = lq_part_of(blas, a, 0, j, a.rows, 1).entries;
        for (int i = 0; i < first; i++)
            if (column[i] != 0)
                first = i;
        for (int i = length; i > end; i--)
            if (column[i - 1] != 0)
                end = i;
    }
    return end ? (lq_rows){first / parts, (end - 1) / parts + 1 - first / parts} : (lq_rows){0, 0};
}

static double largest_of(const double *entries, int count)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int i = 0; i < count; i++)
        largest = fabs(entries[i]) > largest ? fabs(entries[i]) : largest;
    return largest;
}

void lq_weigh_tiles(const lq_blas *blas, lq_block panel, double *weights)
{
    int length = panel.rows * lq_blas_parts(blas), height = LQ_TILE_ROWS * lq_blas_parts(blas);
    for (int top = 0; top < length; top += height)
        weights[top / height] = 0;
    for (int j = 0; j < panel.columns; j++) {
        const double *column = lq_part_of(blas, panel, 0, j, panel.rows, 1).entries;
        double whole = largest_of(column, length), *weight = weights;
        for (int top = 0; top < length; top += height, weight++) {
            double part = largest_of(column + top, length - top < height ? length - top : height);
            if (part > *weight * whole)
                *weight = part / whole;
        }
    }
}

lq_rows lq_overlapping_rows(int rows, const double *weights, const double *other_weights)
{
    lq_rows found = {0, 0};
    for (int top = 0; top < rows; top += LQ_TILE_ROWS)
        if (*weights++ * *other_weights++ > NEGLIGIBLE) {
            found.first = found.count ? found.first : top;
            found.count = (rows - top < LQ_TILE_ROWS ? rows : top + LQ_TILE_ROWS) - found.first;
        }
    return found;
}
