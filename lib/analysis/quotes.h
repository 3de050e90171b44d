/* Results with errors, read from the tables of lq-stat, lq-fit, lq-pa-ising or a user. */
#ifndef LQ_ANALYSIS_QUOTES_H
#define LQ_ANALYSIS_QUOTES_H

#include "stats/names.h"
#include "table/dictionary.h"
#include "table/reader.h"

/* A number that could serve as the x. */
typedef struct {
    const char *key;
    double value;
} lq_coordinate;

typedef struct {
    const char *name, *ensemble; /* the latter is NULL if each row stands alone */
    char *place;                 /* as pairs: the ensemble, and the columns without errors */
    char *full_name;             /* with those pairs added */
    const char *file;
    uint64_t line;
    double value, error;
    lq_coordinate *coordinates;
    size_t count, room;
} lq_quote;

typedef struct {
    int name, ensemble;          /* or -1 */
    int *error_of;               /* as from lq_row_error_columns */
    bool *locates;               /* the column is part of a result's place */
    const char *ensemble_of_all; /* for a table without such a column; or NULL */
} lq_quote_columns;

/* All the results of the input. All zero is empty. */
typedef struct {
    size_t count, room;
    lq_quote *results;
    lq_dictionary texts;
    lq_quote_columns columns; /* of the last table */
} lq_quotes;

/* An lq_row_taker, whose context is the lq_quotes. */
LQ_CHECKED lq_error lq_take_quotes(lq_row *row, void *quotes);
void lq_clear_quotes(lq_quotes *quotes);

/* NaN if the result has no such key. */
double lq_coordinate_of(const lq_quote *result, const char *key);

/* As lq_match_name, but the typed pairs may also be those of the place. */
lq_match lq_match_quote(const lq_quote *result, const char *typed);

#endif
