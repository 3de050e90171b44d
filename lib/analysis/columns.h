/* What the columns of a table of measurements mean. Private to lib/analysis. */
#ifndef LQ_ANALYSIS_COLUMNS_H
#define LQ_ANALYSIS_COLUMNS_H

#include "analysis/load.h"
#include "table/reader.h"

typedef struct {
    size_t *places, count, room;
} lq_column_list;

/* A place of -1 means that the table has no such column. */
typedef struct {
    int ensemble, chain, config, observable, x;
    lq_column_list values;
    lq_column_list keys;      /* further parts of the ensemble's name */
    lq_column_list constants; /* of unknown meaning, so they may not vary within an ensemble */
    char *model, *runs;       /* for lq-pa-ising: how its ensembles' and chains' names start */
} lq_columns;

/* True if the table has a column of errors, and none that marks its rows as measurements. */
bool lq_may_hold_results(const lq_row *row);

/* From the first row of a table. Clear the columns also after an error. */
LQ_CHECKED lq_error lq_assign_columns(const lq_row *row, const lq_load_options *options,
                                      lq_columns *columns);
void lq_clear_columns(lq_columns *columns);

/* Fails if a column such as beta looks like the parameter of several ensembles. */
LQ_CHECKED lq_error lq_refuse_parameter(const lq_observable *observable);

#endif
