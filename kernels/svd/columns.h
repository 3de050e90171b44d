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

/* A thread loads a run of its entries before it uses any, so that it waits only once. */
#ifdef __CUDACC__
enum { RUN = SVD_COMPLEX && SVD_EXTENDED ? 4 : 8 };
#else
enum { RUN = SVD_EXTENDED ? 2 : 4 };
#endif

/* Over the whole runs of a column, and then over what is left of this thread's entries. Its entry
 * is at i + t.member. With `chunks` known when compiling, neither needs a branch. */
#define RUN_LOOP(t, i, chunks) for (; (i) + RUN * (t).members <= (chunks); (i) += RUN * (t).members)
#define REST_LOOP(t, i, chunks)                                                                    \
    LQ_ROLLED for (; ((i) < (chunks)) & ((i) + (t).member < (chunks)); (i) += (t).members)

LQ_INLINE void load_run(team t, scalar *run, const scalar *first)
{
    LQ_UNROLL
    for (int k = 0; k < RUN; k++)
        run[k] = first[k * t.members];
}

LQ_INLINE void store_run(team t, scalar *first, const scalar *run)
{
    LQ_UNROLL
    for (int k = 0; k < RUN; k++)
        first[k * t.members] = run[k];
}

/* (power x)^H y. Each run is summed apart, which shortens the chain of dependent sums. */
LQ_INLINE scalar dot(team t, const scalar *x, double power, const scalar *y, int chunks)
{
    scalar sum = scalar_of(constant(0));
    int i = 0;
    x += t.member;
    y += t.member;
    RUN_LOOP (t, i, chunks) {
        scalar a[RUN], b[RUN];
        load_run(t, a, x + i);
        load_run(t, b, y + i);
        scalar run = multiply(conjugate(shift(a[0], power)), b[0]);
        LQ_UNROLL
        for (int k = 1; k < RUN; k++)
            run = multiply_add(conjugate(shift(a[k], power)), b[k], run);
        sum = add(sum, run);
    }
    REST_LOOP (t, i, chunks)
        sum = multiply_add(conjugate(shift(x[i], power)), y[i], sum);
    EACH_PART (k)
        sum.part[k] = group_sum(t, sum.part[k]);
    return sum;
}

/* y += factor x */
LQ_INLINE void add_multiple(team t, scalar *y, scalar factor, const scalar *x, int chunks)
{
    int i = 0;
    x += t.member;
    y += t.member;
    RUN_LOOP (t, i, chunks) {
        scalar a[RUN], b[RUN];
        load_run(t, a, x + i);
        load_run(t, b, y + i);
        LQ_UNROLL
        for (int k = 0; k < RUN; k++)
            b[k] = multiply_add(factor, a[k], b[k]);
        store_run(t, y + i, b);
    }
    REST_LOOP (t, i, chunks)
        y[i] = multiply_add(factor, x[i], y[i]);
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
