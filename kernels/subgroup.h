/* The three SU(2) subgroups of SU(3), in which an element u is updated against a fixed matrix
 * sigma that gives it the weight exp(coupling Re tr u sigma) (Cabibbo and Marinari, 1982). */
#ifndef LQ_KERNELS_SUBGROUP_H
#define LQ_KERNELS_SUBGROUP_H

#include "kernels/su3.h"

/* The matrix [s, t; -t*, s*]: a real multiple of an element of SU(2). */
typedef struct {
    cplx s, t;
} quaternion;

LQ_INLINE quaternion quaternion_product(quaternion a, quaternion b)
{
    quaternion q = {add_product(times(a.s, b.s), negated(a.t), conjugate(b.t)),
                    add_product(times(a.s, b.t), a.t, conjugate(b.s))};
    return q;
}

LQ_INLINE quaternion quaternion_scaled(quaternion a, real factor)
{
    quaternion q = {scaled(a.s, factor), scaled(a.t, factor)};
    return q;
}

LQ_INLINE real quaternion_norm(quaternion a)
{
    return squared_norm(a.s) + squared_norm(a.t);
}

/* Subgroups 0, 1 and 2 mix rows 0 and 1, 0 and 2, and 1 and 2. */
LQ_INLINE int first_row(int subgroup)
{
    return subgroup / 2;
}

LQ_INLINE int second_row(int subgroup)
{
    return subgroup == 0 ? 1 : 2;
}

/* The multiple k r of the rotation r that maximises Re tr r u sigma, where k is the part of that
 * maximum that depends on r. Where k vanishes all rotations are equal, and r is the unit. */
LQ_INLINE quaternion best_rotation(matrix u, matrix sigma, int subgroup)
{
    int i = first_row(subgroup), j = second_row(subgroup);
    matrix w = matrix_product(u, sigma);
    quaternion q = {plus(conjugate(w.e[i][i]), w.e[j][j]),
                    plus(conjugate(w.e[j][i]), negated(w.e[i][j]))};
    /* Far below rounding, but its square is still a normal float. */
    q.s.re = q.s.re + splat(1e-18);
    return q;
}

LQ_INLINE matrix rotated(matrix u, quaternion r, int subgroup)
{
    int i = first_row(subgroup), j = second_row(subgroup);
    FOR_COLOURS (c) {
        cplx upper = u.e[i][c], lower = u.e[j][c];
        u.e[i][c] = add_product(times(r.s, upper), r.t, lower);
        u.e[j][c] = add_product(times(conjugate(r.s), lower), negated(conjugate(r.t)), upper);
    }
    return u;
}

/* The square of the best rotation, which overshoots to the same weight on the other side. */
LQ_INLINE quaternion reflection(quaternion best)
{
    real factor = 2 * best.s.re / quaternion_norm(best);
    quaternion r = quaternion_scaled(best, factor);
    r.s.re = r.s.re - 1;
    return r;
}

LQ_INLINE matrix reflected(matrix u, matrix sigma)
{
    FOR_COLOURS (subgroup)
        u = rotated(u, reflection(best_rotation(u, sigma, subgroup)), subgroup);
    return u;
}

#endif
