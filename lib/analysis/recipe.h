/* What lq-stat and lq-fit share: the options that say what to read, what to derive from it and
 * how to find errors. */
#ifndef LQ_ANALYSIS_RECIPE_H
#define LQ_ANALYSIS_RECIPE_H

#include "analysis/load.h"
#include "core/command.h"
#include "io/table.h"
#include "stats/catalog.h"
#include "stats/estimate.h"
#include "stats/expression.h"

typedef struct {
    char *name;
    lq_expression *expression;
} lq_definition;

typedef struct {
    lq_load_options load;
    lq_error_options errors;
    const char **derive, **effective_masses;
    bool scale, creutz, potential;
    double period;

    lq_definition *definitions; /* `derive`, parsed */
    size_t definition_count;
    lq_dataset data;
} lq_recipe;

/* Sets the defaults, and returns the tool's own options followed by the shared ones. Free them. */
lq_option *lq_recipe_options(lq_recipe *recipe, const lq_option *own);

/* Parses the definitions and reads the input. Clear the recipe also after an error. */
LQ_CHECKED lq_error lq_start_recipe(lq_recipe *recipe, const lq_command *command);
void lq_clear_recipe(lq_recipe *recipe);

/* The first option that was given and that only measurements can follow, or NULL. */
const char *lq_option_for_measurements(const lq_recipe *recipe);

/* The means of the pool's ensemble and all that is derived from them. Clear the catalog also
 * after an error. */
LQ_CHECKED lq_error lq_follow_recipe(const lq_recipe *recipe, lq_pool *pool,
                                     const lq_series *weight, lq_catalog *catalog);

/* The history of the input, then the tool's own. */
void lq_write_history(lq_table *table, const lq_recipe *recipe, const lq_command *command);

/* As lq_table_close, but a terminal gets no "# end". */
LQ_CHECKED lq_error lq_close_report(lq_table *table, lq_error error);

/* Puts the ensemble's name before the message, if there are several. */
LQ_CHECKED lq_error lq_error_in(const lq_recipe *recipe, const lq_ensemble *ensemble,
                                lq_error error);

#endif
