/* QR with column and row pivoting (Powell and Reid), whose errors are small in every row and in
 * every column. Nothing is moved: step k reflects its pivot column onto its pivot row. */
#ifndef LQ_KERNELS_SVD_HOUSEHOLDER_H
#define LQ_KERNELS_SVD_HOUSEHOLDER_H

#include "kernels/svd/columns.h"

/* Columns are stored near the top of the range, which leaves room for rows 1e600 times smaller. */
enum { TOP = 984 };
#define UNIT 0x1p-984

typedef struct {
    columns a;
    int count;
    int *exponents;
    double *weights; /* log2 of the squared norms, for this step and for the next */
    lq_pivot *pivots;
    bool triangular;
} factorization;

#define WEIGHT_OF_ZERO (-1e9)
#define WEIGHT_WHEN_DONE (-2e9)

/* A triangular matrix can hide a tiny value from the pivoting, as Kahan's does. If its columns are
 * taken in turn from the second, and the first is last, that value appears as a product of sines,
 * without cancellation. So step k takes column k + 1 unless another has twice its norm. */
#define WEIGHT_IN_TURN 2

/* I - v v^H / beta with v = x + extra e_row, where x is the pivot column, all in units of 2^TOP. */
typedef struct {
    const scalar *x;
    int row;
    scalar extra;
    number inverse_beta;
} reflector;

LQ_INLINE reflector reflector_for(team t, columns a, lq_pivot at)
{
    const scalar *x = column_of(a, at.column);
    scalar head = shift(get_entry(x, at.row), UNIT);
    number norm = root_of(shifted(RE(dot(t, x, UNIT, x, a.chunks)), UNIT));
    number size = SVD_COMPLEX ? root_of(squared_size(head))
                              : shifted(RE(head), rounded(RE(head)) < 0 ? -1.0 : 1.0);
    reflector h = {x, at.row, head, over(constant(1), times(norm, plus(norm, size)))};
    EACH_PART (k)
        h.extra.part[k] = times(over(head.part[k], size), norm);
    return h;
}

/* Reflects all of y but its entry in the pivot row, which is returned, in units of 2^TOP. */
LQ_INLINE scalar reflect(team t, reflector h, scalar *y, int chunks)
{
    scalar head = shift(get_entry(y, h.row), UNIT);
    scalar overlap = shift(dot(t, h.x, UNIT, y, chunks), UNIT);
    scalar factor =
        scale(multiply_add(conjugate(h.extra), head, overlap), negative(h.inverse_beta));
    wait_for_group(t);
    add_multiple(t, y, factor, h.x, chunks);
    return multiply_add(factor, add(shift(get_entry(h.x, h.row), UNIT), h.extra), head);
}

/* Sets the exponent of a column and returns its weight, with a piecewise linear logarithm. */
LQ_INLINE double weigh(team t, factorization f, int j, int exponent)
{
    double norm = rounded(squared_norm(t, f.a, j, TOP, &exponent));
    int octave = exponent_of(norm);
    if (t.member == 0)
        f.exponents[j] = exponent;
    return norm > 0 ? 2 * exponent + octave + norm * power_of_two(-octave) : WEIGHT_OF_ZERO;
}

LQ_INLINE void start_factorization(team t, factorization f, lq_svd_view view, bool conjugated)
{
    GROUP_LOOP (t, j, f.count) {
        load_column(t, f.a, j, view, conjugated);
        double weight = weigh(t, f, j, TOP + normalize(t, f.a, j, TOP));
        if (t.member == 0)
            f.weights[j] = weight;
    }
    wait_for_team(t);
}

/* Step k. Row k of R, conjugated and without its exponent, goes to `r` unless that is NULL. */
LQ_INLINE void eliminate(team t, factorization f, int k, lq_pivot at, scalar *r)
{
    const double *weights = f.weights + k % 2 * f.count;
    reflector h = reflector_for(t, f.a, at);
    GROUP_LOOP (t, j, f.count) {
        double weight = WEIGHT_WHEN_DONE;
        scalar entry = j == at.column ? shift(h.extra, -1) : scalar_of(constant(0));
        if (j != at.column && weights[j] > WEIGHT_WHEN_DONE) {
            int exponent = f.exponents[j];
            entry = reflect(t, h, column_of(f.a, j), f.a.chunks);
            entry = shift(entry, power_of_two(exponent - at.exponent));
            put_entry(t, column_of(f.a, j), at.row, scalar_of(constant(0)));
            weight = weigh(t, f, j, exponent);
        }
        if (t.member == 0) {
            f.weights[(k + 1) % 2 * f.count + j] = weight;
            if (r)
                set_entry(r, j, conjugate(entry));
        }
    }
}

/* Gives the steps from `rank` on, which have only zeros left, the rows and columns not yet used. */
LQ_INLINE void assign_idle_pivots(factorization f, int rank)
{
    const double *weights = f.weights + rank % 2 * f.count;
    int *used = f.exponents;
    for (int i = 0; i < f.count; i++)
        used[i] = 0;
    for (int k = 0; k < rank; k++)
        if (f.pivots[k].row < f.count)
            used[f.pivots[k].row] = 1;
    for (int k = rank, row = 0, column = 0; k < f.count; k++) {
        while (used[row])
            row++;
        while (weights[column] == WEIGHT_WHEN_DONE)
            column++;
        lq_pivot idle = {column++, row++, 0};
        f.pivots[k] = idle;
    }
}

/* Factors the matrix in `view`, and returns the number of steps before nothing but zeros was left.
 * Those columns of `r`, if it has entries, receive R^H, its rows in the order of A's columns. */
LQ_INLINE int factorize(team t, factorization f, lq_svd_view view, bool conjugated, columns r)
{
    start_factorization(t, f, view, conjugated);
    int k = 0;
    for (; k < f.count; k++) {
        const double *weights = f.weights + k % 2 * f.count;
        peak best = {WEIGHT_WHEN_DONE, 0};
        MEMBER_LOOP (t, j, f.count)
            best = higher(best, weights[j] + (f.triangular && j == k + 1 ? WEIGHT_IN_TURN : 0), j);
        best = group_peak(t, best);
        if (best.size < WEIGHT_OF_ZERO / 2)
            break;
        lq_pivot at = {best.place, largest_entry(t, column_of(f.a, best.place), f.a.rows).place,
                       f.exponents[best.place]};
        if (t.group == 0 && t.member == 0)
            f.pivots[k] = at;
        eliminate(t, f, k, at, r.entries ? column_of(r, k) : NULL);
        wait_for_team(t);
    }
    if (k < f.count && t.group == 0 && t.member == 0)
        assign_idle_pivots(f, k);
    wait_for_team(t);
    return k;
}

/* Multiplies columns `first` and up of y, in units of 2^TOP, by Q. Each group keeps to its own. */
LQ_INLINE void apply_q(team t, factorization f, int rank, columns y, int first)
{
    for (int k = rank - 1; k >= 0; k--) {
        reflector h = reflector_for(t, f.a, f.pivots[k]);
        GROUP_LOOP (t, j, f.count)
            if (j >= first) {
                scalar head = reflect(t, h, column_of(y, j), y.chunks);
                put_entry(t, column_of(y, j), h.row, shift(head, 1 / UNIT));
            }
    }
}

#endif
