/* Double-double arithmetic: a number is the unevaluated sum of two doubles, with about 32 digits.
 * Sums, products, quotients and roots are right to a relative 2^-102, barring overflow and
 * underflow of the low word, which begins near 1e-292.
 *
 * The including file supplies `real`, a double or a vector of them, with fused() and
 * reciprocal_root(). Every step below must be rounded exactly as it is written. */
#ifndef LQ_KERNELS_DOUBLE_DOUBLE_H
#define LQ_KERNELS_DOUBLE_DOUBLE_H

#if defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__ || __FLT_EVAL_METHOD__ == 2
#error "double-double arithmetic needs IEEE sums in the order written: add -fno-fast-math"
#endif

typedef struct __attribute__((aligned(16))) {
    real high, low;
} double_double;

/* A product that no compiler flag can merge with a later sum. */
LQ_INLINE real rounded_product(real a, real b)
{
#ifdef __CUDACC__
    return __dmul_rn(a, b);
#else
    real product = a * b;
#ifdef __x86_64__
    __asm__("" : "+v"(product));
#else
    __asm__("" : "+m"(product));
#endif
    return product;
#endif
}

LQ_INLINE double_double dd_of(real high, real low)
{
    double_double x = {high, low};
    return x;
}

/* a + b without error (Knuth). */
LQ_INLINE double_double exact_sum(real a, real b)
{
    real sum = a + b, b_part = sum - a;
    return dd_of(sum, (a - (sum - b_part)) + (b - b_part));
}

/* The same for |a| >= |b| (Dekker). */
LQ_INLINE double_double ordered_sum(real a, real b)
{
    real sum = a + b;
    return dd_of(sum, b - (sum - a));
}

LQ_INLINE double_double dd_negate(double_double a)
{
    return dd_of(-a.high, -a.low);
}

LQ_INLINE double_double dd_add(double_double a, double_double b)
{
    double_double high = exact_sum(a.high, b.high), low = exact_sum(a.low, b.low);
    high = ordered_sum(high.high, high.low + low.high);
    return ordered_sum(high.high, high.low + low.low);
}

/* Half the work of dd_add. The error is relative to |a| + |b|, as linear algebra needs it. */
LQ_INLINE double_double dd_add_normwise(double_double a, double_double b)
{
    double_double sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

/* A product whose low word may be a few ulps of the high one: fit to be added, not stored. */
LQ_INLINE double_double dd_term(double_double a, double_double b)
{
    real high = rounded_product(a.high, b.high);
    real low = fused(a.high, b.high, -high);
    return dd_of(high, fused(a.low, b.high, fused(a.high, b.low, low)));
}

LQ_INLINE double_double dd_multiply(double_double a, double_double b)
{
    double_double product = dd_term(a, b);
    return ordered_sum(product.high, product.low);
}

/* Long division with two digits. */
LQ_INLINE double_double dd_divide(double_double a, double_double b)
{
    real first = a.high / b.high;
    real remainder = fused(-first, b.low, fused(-first, b.high, a.high) + a.low);
    return ordered_sum(first, remainder / b.high);
}

/* For a > 0: r (1 + e/2 + 3e^2/8), where r is a guess and e = 1 - a r^2. */
LQ_INLINE double_double dd_reciprocal_root(double_double a)
{
    real r = reciprocal_root(a.high), zero = {0};
    double_double root = dd_term(a, dd_of(r, zero));
    real e = fused(-root.low, r, fused(-root.high, r, zero + 1));
    real half = rounded_product(e, zero + 0.5);
    return ordered_sum(r, rounded_product(r, fused(half, 0.75 * e, half)));
}

/* For a >= 0: one Newton step from a rounded root. The tiny term keeps 0 from becoming 0/0. */
LQ_INLINE double_double dd_root(double_double a)
{
    real r = reciprocal_root(a.high + 0x1p-1074);
    real guess = rounded_product(a.high, r), half = 0.5 * r;
    real root = fused(fused(-guess, guess, a.high), half, guess);
    return ordered_sum(root, rounded_product(fused(-root, root, a.high) + a.low, half));
}

#endif
