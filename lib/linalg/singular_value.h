#ifndef LQ_LINALG_SINGULAR_VALUE_H
#define LQ_LINALG_SINGULAR_VALUE_H

/* (high + low) 2^exponent, with 1 <= high < 2 or all zero. A singular value can lie outside the
 * range of doubles though every entry is inside it. `low` is 0 in double precision. */
typedef struct {
    double high, low;
    int exponent;
} lq_singular_value;

#endif
