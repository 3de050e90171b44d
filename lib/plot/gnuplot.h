#ifndef LQ_PLOT_GNUPLOT_H
#define LQ_PLOT_GNUPLOT_H

#include "core/output.h"
#include "plot/script.h"

/* Writes the picture of a finished figure, or its script. */
LQ_CHECKED lq_error lq_draw(const lq_figure *figure, const lq_plot_options *options,
                            lq_output *output);

#endif
