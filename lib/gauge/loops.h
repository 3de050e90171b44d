/* Observables from loops larger than a plaquette, as lq-measure(1) defines them. */
#ifndef LQ_GAUGE_LOOPS_H
#define LQ_GAUGE_LOOPS_H

#include "field/su3_field.h"

LQ_CHECKED lq_error lq_clover(const lq_su3_field *links, double *energy, double *charge);

/* The mean of Re tr / 3 over all 2x1 rectangles. */
LQ_CHECKED lq_error lq_rectangle(const lq_su3_field *links, double *rectangle);

/* loops[(r - 1) * max_t + t - 1], with t along the direction `time` and r along the other three. */
LQ_CHECKED lq_error lq_wilson_loops(const lq_su3_field *links, int time, uint32_t max_r,
                                    uint32_t max_t, double *loops);

/* correlator[r] for r from 0 to max_r, along the axes. */
LQ_CHECKED lq_error lq_polyakov_correlator(const lq_su3_field *links, uint32_t max_r,
                                           double *correlator);

#endif
