/* The doubles that one thread holds at once: one on a GPU, a SIMD register's worth on a CPU, where
 * a single number is a vector of equal lanes. */
#ifndef LQ_KERNELS_SVD_LANES_H
#define LQ_KERNELS_SVD_LANES_H

#include "kernels/backend/words.h"

#include <math.h>
#include <string.h>

#if defined __CUDACC__ || defined SVD_ONE_LANE
#define WIDTH 1
#elif defined __AVX512F__
#define WIDTH 8
#define INTRINSIC(name) _mm512_##name##_pd
#elif defined __FMA__
#define WIDTH 4
#define INTRINSIC(name) _mm256_##name##_pd
#else
#define WIDTH 1
#endif

#if WIDTH == 1
typedef double real;
#define LANE(x, lane) (x)
#else
#include <immintrin.h>
typedef double real __attribute__((vector_size(8 * WIDTH)));
#define LANE(x, lane) (x)[lane]
#endif

LQ_INLINE real splat(double x)
{
#if WIDTH == 1
    return x;
#else
    return INTRINSIC(set1)(x);
#endif
}

/* a b + c, rounded once. */
LQ_INLINE real fused(real a, real b, real c)
{
#if WIDTH == 1
    return fma(a, b, c);
#else
    return INTRINSIC(fmadd)(a, b, c);
#endif
}

/* Right to an ulp or two. */
LQ_INLINE real reciprocal_root(real x)
{
#ifdef __CUDACC__
    return rsqrt(x);
#elif WIDTH == 1
    return 1 / sqrt(x);
#else
    return 1 / INTRINSIC(sqrt)(x);
#endif
}

/* 2^n; 0 below the normal range, and 2^1023 above it. */
LQ_INLINE double power_of_two(int n)
{
    uint64_t bits = (uint64_t)(n < -1022 ? 0 : n > 1023 ? 2046 : n + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* The floor of log2 x for a normal x > 0, and -1023 for anything smaller. */
LQ_INLINE int exponent_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (int)(bits >> 52) - 1023;
}

#endif
