/* The arithmetic of matrix entries. The build sets SVD_EXTENDED and SVD_COMPLEX to 0 or 1:
 * a `number` is then a double or a double-double, and a `scalar` is a number or a complex pair. */
#ifndef LQ_KERNELS_SVD_SCALAR_H
#define LQ_KERNELS_SVD_SCALAR_H

#include "kernels/svd/lanes.h"

#if SVD_EXTENDED
#include "kernels/double_double.h"

typedef double_double number;
#define ROUNDOFF 0x1p-104
#define number_of(high, low) dd_of(splat(high), splat(low))
#define HIGH(x) (x).high
#define LOW(x) (x).low
#define negative dd_negate
#define plus dd_add_normwise
#define times dd_multiply
#define term dd_term
#define times_plus(a, b, c) dd_add_normwise(dd_term(a, b), c)
#define over dd_divide
#define root_of dd_root
#define inverse_root_of dd_reciprocal_root

LQ_INLINE number shifted(number a, double power)
{
    return dd_of(a.high * power, a.low * power);
}
#else
typedef real number;
#define ROUNDOFF 0x1p-53
#define number_of(high, low) splat(high)
#define HIGH(x) (x)
#define LOW(x) splat(0)
#define negative(a) (-(a))
#define plus(a, b) ((a) + (b))
#define times(a, b) ((a) * (b))
#define term times
#define times_plus fused
#define over(a, b) ((a) / (b))
#define root_of(a) splat(sqrt(LANE(a, 0)))
#define inverse_root_of reciprocal_root
#define shifted times
#endif

/* What a source file exports, as in lq_jacobi_gpu_real_extended. */
#define JOINED(name, variant) name##_##variant
#define EXPANDED(name, variant) JOINED(name, variant)
#define IN_THIS_VARIANT(name) EXPANDED(name, SVD_VARIANT)

enum { PARTS = 1 + SVD_COMPLEX };

typedef struct __attribute__((aligned(SVD_COMPLEX || SVD_EXTENDED ? 16 : 8))) {
    number part[PARTS];
} scalar;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared
#define EACH_PART(k) LQ_UNROLL for (int k = 0; k < PARTS; k++)
#define RE(x) (x).part[0]
#define IM(x) (x).part[PARTS - 1]

LQ_INLINE number constant(double x)
{
    return number_of(x, 0);
}

LQ_INLINE double rounded(number x)
{
    return LANE(HIGH(x), 0);
}

LQ_INLINE scalar scalar_of(number x)
{
    scalar z;
    IM(z) = constant(0);
    RE(z) = x;
    return z;
}

LQ_INLINE scalar conjugate(scalar a)
{
    if (SVD_COMPLEX)
        IM(a) = negative(IM(a));
    return a;
}

LQ_INLINE scalar add(scalar a, scalar b)
{
    EACH_PART (k)
        a.part[k] = plus(a.part[k], b.part[k]);
    return a;
}

LQ_INLINE scalar scale(scalar a, number factor)
{
    EACH_PART (k)
        a.part[k] = times(a.part[k], factor);
    return a;
}

/* The same, cheaper, and only fit to be the last argument of multiply_add. */
LQ_INLINE scalar scale_term(scalar a, number factor)
{
    EACH_PART (k)
        a.part[k] = term(a.part[k], factor);
    return a;
}

/* Exact: `power` is plus or minus a power of two. */
LQ_INLINE scalar shift(scalar a, double power)
{
    EACH_PART (k)
        a.part[k] = shifted(a.part[k], power);
    return a;
}

/* a b + c */
LQ_INLINE scalar multiply_add(scalar a, scalar b, scalar c)
{
    EACH_PART (k)
        c.part[k] = times_plus(RE(a), b.part[k], c.part[k]);
    if (SVD_COMPLEX) {
        RE(c) = times_plus(negative(IM(a)), IM(b), RE(c));
        IM(c) = times_plus(IM(a), RE(b), IM(c));
    }
    return c;
}

LQ_INLINE scalar multiply(scalar a, scalar b)
{
    scalar c = scale(b, RE(a));
    if (SVD_COMPLEX) {
        RE(c) = times_plus(negative(IM(a)), IM(b), RE(c));
        IM(c) = times_plus(IM(a), RE(b), IM(c));
    }
    return c;
}

LQ_INLINE number squared_size(scalar a)
{
    number sum = times(RE(a), RE(a));
    return SVD_COMPLEX ? times_plus(IM(a), IM(a), sum) : sum;
}

/* The same to double precision. */
LQ_INLINE real rough_squared_size(scalar a)
{
    real sum = HIGH(RE(a)) * HIGH(RE(a));
    return SVD_COMPLEX ? fused(HIGH(IM(a)), HIGH(IM(a)), sum) : sum;
}

/* Within a factor of 1.42 of |a|, and never out of range. */
LQ_INLINE double rough_size(scalar a)
{
    double re = fabs(rounded(RE(a))), im = fabs(rounded(IM(a)));
    return re > im ? re : im;
}

/* A column is an array of scalars, each of which holds WIDTH consecutive entries. */
LQ_INLINE scalar get_entry(const scalar *column, int row)
{
    const scalar *chunk = column + row / WIDTH;
    scalar entry;
    EACH_PART (k)
        entry.part[k] = number_of(LANE(HIGH(chunk->part[k]), row % WIDTH),
                                  LANE(LOW(chunk->part[k]), row % WIDTH));
    return entry;
}

LQ_INLINE void set_entry(scalar *column, int row, scalar entry)
{
    scalar *chunk = column + row / WIDTH;
    EACH_PART (k) {
        LANE(HIGH(chunk->part[k]), row % WIDTH) = rounded(entry.part[k]);
#if SVD_EXTENDED
        LANE(chunk->part[k].low, row % WIDTH) = LANE(entry.part[k].low, 0);
#endif
    }
}

#endif
