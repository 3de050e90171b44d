/* Traces from the results of lq-stat and lq-fit. Private to lib/plot. */
#ifndef LQ_PLOT_MEANS_H
#define LQ_PLOT_MEANS_H

#include "plot/figure.h"
#include "stats/model.h"
#include "table/reader.h"

/* Adds a value of an observable at its x, whose label may be NULL for the usual one. All momenta of
 * a propagator join one trace. */
void lq_add_at_x(lq_figure *figure, lq_trace_title title, lq_mark mark);

/* `plain` holds means that have no x, one in each trace. Moves them to `figure` at an x that is
 * the number in their names, or a parameter in which they differ, or else side by side. */
void lq_place_means(lq_figure *plain, lq_figure *figure);

/* The parameters of one ensemble, as their rows come. All zero is the start. */
typedef struct {
    double values[LQ_MOST_PARAMETERS];
    size_t count;
    char *note; /* the reader frees it */
} lq_fit_rows;

LQ_CHECKED lq_error lq_take_fit_row(lq_figure *figure, const lq_row *row, const char *ensemble,
                                    const char *parameter, lq_mark value, lq_fit_rows *rows);

#endif
