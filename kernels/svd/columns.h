/* Columns that carry their own power of two, so that a matrix may span any range of doubles. Each
 * function is called by a whole group. */
#ifndef LQ_KERNELS_SVD_COLUMNS_H
#define LQ_KERNELS_SVD_COLUMNS_H

#include "kernels/svd/job.h"
#include "kernels/svd/team.h"

typedef struct {
    scalar *entries;
    int rows, chunks; /* the scalars that hold them; unused lanes are zero */
    int step;         /* from one column to the next */
} columns;

LQ_INLINE scalar *column_of(columns c, int j)
{
    return c.entries + (size_t)j * c.step;
}

LQ_INLINE void clear_column(team t, columns c, int j)
{
    MEMBER_LOOP (t, i, c.chunks)
        column_of(c, j)[i] = scalar_of(constant(0));
    wait_for_group(t);
}

LQ_INLINE void put_entry(team t, scalar *column, int row, scalar entry)
{
    wait_for_group(t);
    if (t.member == 0)
        set_entry(column, row, entry);
    wait_for_group(t);
}

LQ_INLINE size_t place_in(lq_svd_view view, int i, int j)
{
    return (i * view.row_step + j * view.column_step) * PARTS;
}

LQ_INLINE void load_column(team t, columns c, int j, lq_svd_view view, bool conjugated)
{
    clear_column(t, c, j);
    MEMBER_LOOP (t, i, c.rows) {
        size_t place = place_in(view, i, j);
        scalar entry;
        EACH_PART (k)
            entry.part[k] = number_of(view.high[place + k], view.low ? view.low[place + k] : 0);
        set_entry(column_of(c, j), i, conjugated ? conjugate(entry) : entry);
    }
    wait_for_group(t);
}

LQ_INLINE void store_column(team t, const scalar *column, int rows, number factor, lq_svd_view view,
                            int j)
{
    MEMBER_LOOP (t, i, rows) {
        size_t place = place_in(view, i, j);
        scalar entry = scale(get_entry(column, i), factor);
        EACH_PART (k) {
            view.high[place + k] = rounded(entry.part[k]);
            if (view.low)
                view.low[place + k] = LANE(LOW(entry.part[k]), 0);
        }
    }
}

/* (power x)^H y. Four products are summed apart, which shortens the chain of dependent sums. */
LQ_INLINE scalar dot(team t, const scalar *x, double power, const scalar *y, int chunks)
{
    scalar sum = scalar_of(constant(0));
    int i = t.member;
    for (; i + 3 * t.members < chunks; i += 4 * t.members) {
        scalar four = multiply(conjugate(shift(x[i], power)), y[i]);
        LQ_UNROLL
        for (int k = 1; k < 4; k++)
            four = multiply_add(conjugate(shift(x[i + k * t.members], power)), y[i + k * t.members],
                                four);
        sum = add(sum, four);
    }
    LQ_ROLLED
    for (; i < chunks; i += t.members)
        sum = multiply_add(conjugate(shift(x[i], power)), y[i], sum);
    EACH_PART (k)
        sum.part[k] = group_sum(t, sum.part[k]);
    return sum;
}

LQ_INLINE peak largest_entry(team t, const scalar *column, int rows)
{
    peak best = {0, 0};
    MEMBER_LOOP (t, i, rows)
        best = higher(best, rough_size(get_entry(column, i)), i);
    return group_peak(t, best);
}

/* Brings the largest entry near 2^top, exactly, and returns the exponent taken out. */
LQ_INLINE int normalize(team t, columns c, int j, int top)
{
    scalar *column = column_of(c, j);
    double size = largest_entry(t, column, c.rows).size;
    int excess = size > 0 ? exponent_of(size) - top : 0;
    double first = power_of_two(-excess / 2), second = power_of_two(-excess - -excess / 2);
    wait_for_group(t);
    MEMBER_LOOP (t, i, c.chunks)
        column[i] = shift(shift(column[i], first), second);
    wait_for_group(t);
    return excess;
}

/* The squared norm of a column in units of 2^top. One that has shrunk or grown far is normalized
 * first, and `exponent`, which is this thread's own copy, keeps count. */
LQ_INLINE number squared_norm(team t, columns c, int j, int top, int *exponent)
{
    const scalar *column = column_of(c, j);
    double unit = power_of_two(-top);
    number norm = constant(0);
    LQ_ROLLED
    for (int attempt = 0; attempt < 3; attempt++) {
        if (attempt > 0)
            *exponent += normalize(t, c, j, top);
        norm = shifted(RE(dot(t, column, unit, column, c.chunks)), unit);
        if (rounded(norm) > 0x1p-64 && rounded(norm) < 0x1p36)
            break;
    }
    return norm;
}

#endif
