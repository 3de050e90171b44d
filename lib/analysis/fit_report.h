/* Fits, written for programs or for people. Private to lib/analysis. */
#ifndef LQ_ANALYSIS_FIT_REPORT_H
#define LQ_ANALYSIS_FIT_REPORT_H

#include "analysis/results.h"
#include "stats/fit.h"

typedef struct {
    lq_results points, parameters; /* all points of the curve, fitted or not */
    size_t first, count;           /* those that are fitted */
    const char *x_name;            /* or NULL, if it is the observable's own x */
    bool quoted;                   /* a fit to results with errors */
    double period;
    lq_fit fit;
} lq_fit_outcome;

/* The table, or what a terminal gets, and then the warnings. There is at least one fit. */
LQ_CHECKED lq_error lq_report_fits(const lq_fit_outcome *outcomes, size_t count, const char *model,
                                   const lq_command *command, lq_table *table);

#endif
