/* Traces from the table of lq-fit. Private to lib/plot. */
#ifndef LQ_PLOT_FIT_H
#define LQ_PLOT_FIT_H

#include "plot/figure.h"
#include "stats/model.h"
#include "table/row.h"

/* All zero is empty. */
typedef struct {
    char **comments; /* of the table, sorted */
    size_t comment_count;
    double values[LQ_MOST_PARAMETERS]; /* the parameters of one ensemble, as their rows come */
    size_t count;
    char *note;
} lq_fit_rows;

LQ_CHECKED lq_error lq_take_fit_row(lq_figure *figure, const lq_row *row, const char *ensemble,
                                    const char *parameter, lq_mark value, lq_fit_rows *rows);
void lq_clear_fit_rows(lq_fit_rows *rows);

#endif
