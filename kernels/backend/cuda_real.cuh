/* The GPU's `real`: one number, with CUDA's own functions. */
#ifndef LQ_KERNELS_BACKEND_CUDA_REAL_CUH
#define LQ_KERNELS_BACKEND_CUDA_REAL_CUH

#include "kernels/backend/words.h"

typedef scalar real;
typedef bool mask;

LQ_INLINE real splat(double value)
{
    return (real)value;
}

LQ_INLINE real choose(mask condition, real if_true, real if_false)
{
    return condition ? if_true : if_false;
}

/* CUDA's own any() is a vote of the warp. */
#define any(condition) (condition)

LQ_INLINE real root(real x)
{
    return sqrt(x);
}

LQ_INLINE real inverse_root(real x)
{
    return rsqrt(x);
}

LQ_INLINE real to_real(word w)
{
    return (real)w;
}

LQ_INLINE real logarithm(real x)
{
    return log(x);
}

LQ_INLINE void sine_cosine_of_turns(real turns, real *sine, real *cosine)
{
    sincospi(2 * turns, sine, cosine);
}

LQ_INLINE scalar lane_of(real x, int)
{
    return x;
}

LQ_INLINE void set_lane(real *x, int, scalar value)
{
    *x = value;
}

#endif
