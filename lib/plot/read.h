/* Turns each of lq's tables, and any wide one, into traces. */
#ifndef LQ_PLOT_READ_H
#define LQ_PLOT_READ_H

#include "plot/figure.h"

/* `x_column` is for wide tables, and may be NULL. Clear the figure also after an error. */
LQ_CHECKED lq_error lq_read_figure(const char *const *paths, bool partial, const char *x_column,
                                   lq_figure *figure);

#endif
