/* Landau and Coulomb gauge by overrelaxation. */
#ifndef LQ_GAUGE_FIX_H
#define LQ_GAUGE_FIX_H

#include "gauge/condition.h"

typedef struct {
    lq_gauge gauge;
    double tolerance; /* on worst_theta */
    double omega;     /* from 1 to below 2; NaN chooses it from the extents */
    uint64_t max_iterations;
} lq_fix_settings;

typedef struct {
    uint64_t iterations, single_iterations; /* all, and those of them in single precision */
    lq_gauge_condition condition;
} lq_fix_result;

/* Transforms links of double precision to a maximum of the functional. The result's condition is
 * measured on the transformed links. If the iterations run out, the error is LQ_UNCONVERGED and
 * gives the theta reached, and the links are unchanged. */
LQ_CHECKED lq_error lq_fix_gauge(lq_su3_field *links, const lq_fix_settings *settings,
                                 lq_fix_result *result);

#endif
