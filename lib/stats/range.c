#include "stats/range.h"

#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

lq_error lq_parse_range(const char *text, lq_range *range)
{
    *range = (lq_range){-INFINITY, INFINITY};
    char *copy = lq_format("%s", text ? text : ":"), *high = copy, *low = strsep(&high, ":");
    bool valid = high && (!*low || lq_parse_real(low, &range->low)) &&
                 (!*high || lq_parse_real(high, &range->high)) && range->low <= range->high;
    free(copy);
    return valid ? NULL : lq_fail(LQ_USAGE, "--range: '%s' is not LOW:HIGH", text);
}

bool lq_in_range(lq_range range, double x)
{
    double rounding = 1e-12 * fabs(x);
    return x + rounding >= range.low && x - rounding <= range.high;
}
