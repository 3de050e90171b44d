/* Means of traces over a gauge field, divided by 3 so that unit links give 1. */
#ifndef LQ_GAUGE_TRACES_H
#define LQ_GAUGE_TRACES_H

#include "field/su3_field.h"

LQ_CHECKED lq_error lq_traces(const lq_su3_field *links, double *plaquette, double *link_trace);
LQ_CHECKED lq_error lq_polyakov_loop(const lq_su3_field *links, double *re, double *im);

#endif
