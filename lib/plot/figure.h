/* What there is to draw: traces, of which those of one observable share a panel. */
#ifndef LQ_PLOT_FIGURE_H
#define LQ_PLOT_FIGURE_H

#include "stats/range.h"
#include "table/dictionary.h"

#include <stdbool.h>

typedef enum { LQ_LINE, LQ_DOTS, LQ_ERROR_BARS, LQ_FITTED_CURVE } lq_trace_style;

typedef struct {
    double x, y;
    double error;       /* or NaN */
    double run, config; /* a line joins only marks that agree in these */
} lq_mark;

/* The source of a trace that holds all runs past the first few. */
#define LQ_OTHER_RUNS "others"

/* What tells one trace from another. */
typedef struct {
    const char *name;    /* of the observable */
    const char *source;  /* the ensemble, chain and so on, as key=value,... */
    const char *x_label; /* "" if x only sets the traces side by side */
    lq_trace_style style;
} lq_trace_title;

typedef struct {
    lq_trace_title title;
    char *note; /* for the legend, or NULL */
    lq_mark *marks;
    size_t count, room;
} lq_trace;

static inline bool lq_on_one_line(const lq_mark *a, const lq_mark *b)
{
    return a->run == b->run && a->config == b->config;
}

/* The part of a figure to show. */
typedef struct {
    const char **observables; /* as typed; NULL for all */
    lq_range range;
    bool log_x, log_y;
} lq_view;

/* All zero is empty. */
typedef struct {
    lq_trace *traces;
    size_t count;
    size_t room; /* private from here on */
    lq_dictionary keys, texts;
} lq_figure;

/* Starts the trace if it is new. It may move when another is started. */
lq_trace *lq_trace_of(lq_figure *figure, lq_trace_title title);

/* A mark that lacks its x or y is left out. */
void lq_add_mark(lq_trace *trace, lq_mark mark);

/* Drops what is not in view, and puts the marks in order. No trace may be started afterwards. */
LQ_CHECKED lq_error lq_finish_figure(lq_figure *figure, const lq_view *view);

void lq_clear_figure(lq_figure *figure);

#endif
