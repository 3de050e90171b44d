#ifndef LQ_CORE_PRECISION_H
#define LQ_CORE_PRECISION_H

#include <stddef.h>

typedef enum { LQ_DOUBLE, LQ_SINGLE } lq_precision;

/* "double", "single", NULL */
extern const char *const lq_precision_names[];

static inline size_t lq_real_size(lq_precision precision)
{
    return precision == LQ_DOUBLE ? sizeof(double) : sizeof(float);
}

#endif
