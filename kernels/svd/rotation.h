/* The plane rotation that makes two columns orthogonal. */
#ifndef LQ_KERNELS_SVD_ROTATION_H
#define LQ_KERNELS_SVD_ROTATION_H

#include "kernels/svd/scalar.h"

/* p' = cosine p + conj(sine) q and q' = cosine q - sine p, by at most 45 degrees. */
typedef struct {
    number cosine;
    scalar sine;
    number transfer; /* what the squared norm of p gains and that of q loses */
} rotation;

/* For columns with |p|^2 - |q|^2 = difference and p^H q = ratio * product. The power of two `ratio`
 * may underflow, so the sine comes back divided by it, and the transfer by its square. */
LQ_INLINE rotation rotation_for(number difference, scalar product, double ratio)
{
    double sign = rounded(difference) < 0 ? -1 : 1;
    number gap = shifted(difference, 0.5 * sign), size = squared_size(product);
    number inverse = inverse_root_of(times_plus(gap, gap, shifted(size, ratio * ratio)));
    number square = times_plus(gap, shifted(inverse, 0.5), constant(0.5));
    number secant = inverse_root_of(square);
    number factor = times(shifted(inverse, 0.5 * sign), secant);
    rotation r = {times(square, secant), scale(product, factor),
                  times(size, times(factor, secant))};

    /* One Newton step towards unit length: a bias of an ulp would add up over many rotations. */
    number defect = times_plus(negative(r.cosine), r.cosine, constant(1));
    defect = shifted(plus(defect, shifted(squared_size(r.sine), -ratio * ratio)), 0.5);
    r.cosine = times_plus(r.cosine, defect, r.cosine);
    EACH_PART (k)
        r.sine.part[k] = times_plus(r.sine.part[k], defect, r.sine.part[k]);
    return r;
}

/* p' = cosine p + to_p q and q' = cosine q + to_q p */
LQ_INLINE void rotate(scalar *p, scalar *q, number cosine, scalar to_p, scalar to_q)
{
    scalar x = *p, y = *q;
    *p = multiply_add(to_p, y, scale_term(x, cosine));
    *q = multiply_add(to_q, x, scale_term(y, cosine));
}

typedef struct {
    int p, q;
} pair;

/* A round-robin tournament of `players`, in (players - 1) | 1 rounds of players / 2 disjoint pairs.
 * The indices of a pair add up to the round's number, which converges like the row-cyclic order. */
LQ_INLINE int rounds_for(int players)
{
    return (players - 1) | 1;
}

LQ_INLINE pair tournament_pair(int players, int round, int match)
{
    int circle = rounds_for(players);
    int centre = (round % 2 ? round + circle : round) / 2, step = match + players % 2;
    pair both = {centre - step, step ? centre + step : circle};
    both.p += both.p < 0 ? circle : 0;
    both.q -= step && both.q >= circle ? circle : 0;
    return both;
}

#endif
