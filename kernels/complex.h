/* Complex numbers, with each sum of products spelled as a chain of multiply-adds. */
#ifndef LQ_KERNELS_COMPLEX_H
#define LQ_KERNELS_COMPLEX_H

#include "kernels/backend/backend.h"

typedef struct {
    real re, im;
} cplx;

LQ_INLINE cplx make_cplx(real re, real im)
{
    cplx z = {re, im};
    return z;
}

/* exp(2 pi i turns) */
LQ_INLINE cplx phase_of_turns(real turns)
{
    cplx phase;
    sine_cosine_of_turns(turns, &phase.im, &phase.re);
    return phase;
}

LQ_INLINE cplx conjugate(cplx z)
{
    return make_cplx(z.re, -z.im);
}

LQ_INLINE cplx negated(cplx z)
{
    return make_cplx(-z.re, -z.im);
}

LQ_INLINE cplx plus(cplx a, cplx b)
{
    return make_cplx(a.re + b.re, a.im + b.im);
}

LQ_INLINE cplx scaled(cplx z, real factor)
{
    return make_cplx(z.re * factor, z.im * factor);
}

LQ_INLINE cplx times(cplx a, cplx b)
{
    return make_cplx(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* sum + a b */
LQ_INLINE cplx add_product(cplx sum, cplx a, cplx b)
{
    return make_cplx(sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re);
}

/* sum + |z|^2 */
LQ_INLINE real add_norm(real sum, cplx z)
{
    return sum + z.re * z.re + z.im * z.im;
}

LQ_INLINE real squared_norm(cplx z)
{
    return z.re * z.re + z.im * z.im;
}

#endif
