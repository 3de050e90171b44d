/* The work of lq-fit. */
#ifndef LQ_ANALYSIS_FIT_H
#define LQ_ANALYSIS_FIT_H

#include "analysis/points.h"
#include "analysis/recipe.h"
#include "stats/fit.h"
#include "stats/range.h"

typedef struct {
    const char *observable, *x_name, *model_text, *range_text, *start; /* as typed, or NULL */
    lq_fit_options options;

    lq_model model; /* from lq_parse_fit_plan; clear it also after an error */
    lq_range range;
    lq_quotes quotes; /* the input, if it holds results; clear them too */
} lq_fit_plan;

LQ_CHECKED lq_error lq_parse_fit_plan(lq_fit_plan *plan);

/* Fits each ensemble of a started recipe, or else the quotes, and then writes the table. */
LQ_CHECKED lq_error lq_write_fits(const lq_recipe *recipe, lq_fit_plan *plan,
                                  const lq_command *command, lq_table *table);

#endif
