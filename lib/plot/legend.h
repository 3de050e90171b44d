/* Sorts traces into panels, and finds what to call them. Private to lib/plot. */
#ifndef LQ_PLOT_LEGEND_H
#define LQ_PLOT_LEGEND_H

#include "plot/figure.h"

enum { LQ_MOST_PANELS = 12 };

typedef struct {
    const lq_trace *trace;
    char *label; /* what sets it apart in its panel; may be empty */
    size_t colour;
} lq_entry;

typedef struct {
    char *y_label, *title;
    size_t widest_label, labelled; /* no entry is labelled if there is to be no legend */
    lq_entry *entries;
    size_t count;
} lq_panel;

/* Each key=value is said once: above the page, above a panel or in a legend. */
typedef struct {
    char *title;
    lq_panel panels[LQ_MOST_PANELS];
    size_t count;
} lq_page;

lq_page lq_lay_out(const lq_figure *figure);
void lq_clear_page(lq_page *page);

#endif
