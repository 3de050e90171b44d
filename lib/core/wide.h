/* IEEE quadruple precision, which holds any double-double and far more than its range. */
#ifndef LQ_CORE_WIDE_H
#define LQ_CORE_WIDE_H

#include <math.h>
#include <stdlib.h>

#ifdef __clang__ /* from which glibc hides these */
typedef __float128 lq_wide;
int strfromf128(char *text, size_t size, const char *format, lq_wide value);
lq_wide ldexpf128(lq_wide value, int exponent);
lq_wide logf128(lq_wide value);
#else
typedef _Float128 lq_wide;
#endif

#endif
