/* One link of a payload, as 18 doubles: row by row, real before imaginary part. Files depend on
 * the order of these operations, which formats/stream.md fixes. */
#ifndef LQ_IO_LINK_H
#define LQ_IO_LINK_H

#include "io/record.h"

#ifdef __FAST_MATH__
#error "stored fields need exact IEEE arithmetic: build without -ffast-math"
#endif

#define LQ_ALWAYS_INLINE static inline __attribute__((always_inline))
#define LQ_UNROLLED _Pragma("GCC unroll 18")

enum { LQ_ROW_REALS = 6, LQ_LINK_REALS = 18 };

/* The complex conjugate of the cross product of the first two rows. */
LQ_ALWAYS_INLINE void lq_third_row(const double *link, double row[LQ_ROW_REALS])
{
    const double *a = link, *b = link + LQ_ROW_REALS;
    LQ_UNROLLED
    for (int k = 0; k < LQ_ROW_REALS; k += 2) {
        int i = (k + 2) % LQ_ROW_REALS, j = (k + 4) % LQ_ROW_REALS;
        row[k] = (a[i] * b[j] - a[i + 1] * b[j + 1]) - (a[j] * b[i] - a[j + 1] * b[i + 1]);
        row[k + 1] = (a[j] * b[i + 1] + a[j + 1] * b[i]) - (a[i] * b[j + 1] + a[i + 1] * b[j]);
    }
}

LQ_ALWAYS_INLINE double lq_real_at(const void *reals, lq_precision precision, size_t i)
{
    return precision == LQ_DOUBLE ? ((const double *)reals)[i] : ((const float *)reals)[i];
}

LQ_ALWAYS_INLINE void lq_set_real_at(void *reals, lq_precision precision, size_t i, double value)
{
    if (precision == LQ_DOUBLE)
        ((double *)reals)[i] = value;
    else
        ((float *)reals)[i] = (float)value;
}

/* Link number `number`, with the third row rebuilt if it is not stored. */
LQ_ALWAYS_INLINE void lq_load_link(const void *links, lq_precision precision, int rows,
                                   size_t number, double link[LQ_LINK_REALS])
{
    size_t first = number * (size_t)rows * LQ_ROW_REALS;
    LQ_UNROLLED
    for (int i = 0; i < 2 * LQ_ROW_REALS; i++)
        link[i] = lq_real_at(links, precision, first + i);
    if (rows == 2) {
        lq_third_row(link, link + 2 * LQ_ROW_REALS);
        return;
    }
    LQ_UNROLLED
    for (int i = 2 * LQ_ROW_REALS; i < LQ_LINK_REALS; i++)
        link[i] = lq_real_at(links, precision, first + i);
}

#endif
