#ifndef LQ_STATS_RANGE_H
#define LQ_STATS_RANGE_H

#include "core/error.h"

#include <stdbool.h>

typedef struct {
    double low, high;
} lq_range;

/* Reads LOW:HIGH, where an end that is left out is infinite. NULL is the whole line. */
LQ_CHECKED lq_error lq_parse_range(const char *text, lq_range *range);

/* Both ends are in, also if x misses them by rounding. */
bool lq_in_range(lq_range range, double x);

#endif
