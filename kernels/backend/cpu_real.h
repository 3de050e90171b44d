/* The CPU's `real`: a GCC vector. tests/unit/vocabulary.h holds its functions to libm. */
#ifndef LQ_KERNELS_BACKEND_CPU_REAL_H
#define LQ_KERNELS_BACKEND_CPU_REAL_H

#if defined LQ_SINGLE_PRECISION || defined __AVX512F__
#define LQ_LANES 8
#else
#define LQ_LANES 4
#endif

#include "kernels/backend/words.h"

#include <math.h>

#ifdef LQ_SINGLE_PRECISION
typedef int32_t scalar_bits;
enum { FRACTION_BITS = 23, LOGARITHM_TERMS = 5, SINE_TERMS = 5 };
#define SCALAR_ROOT sqrtf
#else
typedef int64_t scalar_bits;
enum { FRACTION_BITS = 52, LOGARITHM_TERMS = 10, SINE_TERMS = 9 };
#define SCALAR_ROOT sqrt
#endif

typedef scalar real __attribute__((vector_size(LQ_LANES * sizeof(scalar))));
typedef scalar_bits mask __attribute__((vector_size(sizeof(real))));

LQ_INLINE real splat(double value)
{
    return (scalar)value - (real){0};
}

LQ_INLINE real choose(mask condition, real if_true, real if_false)
{
    return (real)((condition & (mask)if_true) | (~condition & (mask)if_false));
}

LQ_INLINE bool any(mask condition)
{
    scalar_bits found = 0;
    for (int lane = 0; lane < LQ_LANES; lane++)
        found |= condition[lane];
    return found;
}

LQ_INLINE real root(real x)
{
#pragma omp simd
    for (int lane = 0; lane < LQ_LANES; lane++)
        x[lane] = SCALAR_ROOT(x[lane]);
    return x;
}

LQ_INLINE real inverse_root(real x)
{
    return 1 / root(x);
}

/* Adding this rounds a small number to an integer, which then stands in the lowest bits. */
LQ_INLINE real rounder(void)
{
    return splat(3 * (double)((scalar_bits)1 << (FRACTION_BITS - 1)));
}

LQ_INLINE real to_real(word w)
{
#ifdef LQ_SINGLE_PRECISION
    return __builtin_convertvector(w, real);
#else
    return (real)((mask)rounder() + __builtin_convertvector(w, mask)) - rounder();
#endif
}

/* Of a positive normal number 2^n m, with m near 1: ln m = 2 artanh((m - 1) / (m + 1)). */
LQ_INLINE real logarithm(real x)
{
    mask n = ((mask)x - (mask)splat(M_SQRT1_2)) >> FRACTION_BITS;
    real m = (real)((mask)x - n * ((scalar_bits)1 << FRACTION_BITS));
    real s = (m - 1) / (m + 1), series = splat(0);
    LQ_UNROLL
    for (int k = LOGARITHM_TERMS - 1; k >= 0; k--)
        series = series * (s * s) + splat(2.0 / (2 * k + 1));
    return ((real)((mask)rounder() + n) - rounder()) * splat(M_LN2) + s * series;
}

/* Of the angle 2 pi turns: Taylor series about the nearest quarter turn. */
LQ_INLINE void sine_cosine_of_turns(real turns, real *sine, real *cosine)
{
    real rounded = 4 * turns + rounder();
    real angle = (4 * turns - (rounded - rounder())) * splat(M_PI_2);
    real s = splat(1), c = splat(1);
    LQ_UNROLL
    for (int k = SINE_TERMS - 1; k > 0; k--) {
        s = 1 - s * (angle * angle * splat(1.0 / (2 * k * (2 * k + 1))));
        c = 1 - c * (angle * angle * splat(1.0 / (2 * k * (2 * k - 1))));
    }
    s *= angle;
    mask quarter = (mask)rounded, odd = (quarter & 1) != 0;
    real flip = choose((quarter & 2) != 0, splat(-1), splat(1));
    *sine = flip * choose(odd, c, s);
    *cosine = flip * choose(odd, -s, c);
}

/* Lane l of the result is lane l ^ k of x. */
LQ_INLINE real exchange_lanes(real x, uint32_t k)
{
#ifdef __clang__
    real exchanged = x;
    for (uint32_t lane = 0; lane < LQ_LANES; lane++)
        exchanged[lane] = x[lane ^ k];
    return exchanged;
#else
    /* In 32-bit pieces, which AVX2 can permute in one instruction. */
    typedef uint32_t pieces __attribute__((vector_size(sizeof(real))));
    static const uint32_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    pieces order;
    __builtin_memcpy(&order, counting, sizeof order);
    return (real)__builtin_shuffle((pieces)x, order ^ (uint32_t)(k * sizeof(scalar) / 4));
#endif
}

LQ_INLINE scalar lane_of(real x, int lane)
{
    return x[lane];
}

LQ_INLINE void set_lane(real *x, int lane, scalar value)
{
    (*x)[lane] = value;
}

#endif
