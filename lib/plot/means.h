/* Traces from the results of lq-stat. Private to lib/plot. */
#ifndef LQ_PLOT_MEANS_H
#define LQ_PLOT_MEANS_H

#include "plot/figure.h"

/* The trace of an observable against its x, whose label may be NULL for the usual one. All momenta
 * of a propagator join one trace. */
lq_trace *lq_trace_along_x(lq_figure *figure, lq_trace_title title);

/* `plain` holds means that have no x, one in each trace. Adds them to `figure` at an x that is
 * the number in their names, or a parameter in which they differ, or else side by side. */
void lq_place_means(const lq_figure *plain, lq_figure *figure);

#endif
