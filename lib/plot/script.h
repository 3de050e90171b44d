/* A figure as a gnuplot script. No text from a table can act as a command in it. */
#ifndef LQ_PLOT_SCRIPT_H
#define LQ_PLOT_SCRIPT_H

#include "plot/figure.h"

#include <stdio.h>

typedef enum { LQ_PLOT_TEXT, LQ_PLOT_SVG, LQ_PLOT_PNG, LQ_PLOT_PDF, LQ_PLOT_SCRIPT } lq_plot_format;

typedef struct {
    int format; /* an lq_plot_format */
    lq_view view;
    const char *title, *x_label, *y_label; /* or NULL */
    int text_columns;
} lq_plot_options;

/* The figure is finished. For LQ_PLOT_SCRIPT the terminal is left to whoever runs it. */
void lq_write_script(const lq_figure *figure, const lq_plot_options *options, FILE *script);

#endif
