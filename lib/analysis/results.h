/* The estimates of one ensemble, and the warnings about them. */
#ifndef LQ_ANALYSIS_RESULTS_H
#define LQ_ANALYSIS_RESULTS_H

#include "analysis/recipe.h"

typedef struct {
    char *name;
    double x;
    lq_estimate estimate;
} lq_result;

/* All zero but the first two is empty. */
typedef struct {
    const lq_recipe *recipe;
    const lq_ensemble *ensemble;
    lq_result *rows;
    size_t count, room;
} lq_results;

void lq_add_result(lq_results *results, const char *name, double x, const lq_quantity *quantity);
void lq_add_estimate(lq_results *results, const char *name, double x, lq_estimate estimate);

/* One line for each kind of doubt, naming the observables. With -v, a line for each row too. */
void lq_warn_of_doubts(const lq_results *results);

/* A warning that starts with the ensemble's name, if there are several. */
LQ_PRINTF(2) void lq_warn_in(const lq_results *results, const char *format, ...);

void lq_clear_results(lq_results *results);

#endif
