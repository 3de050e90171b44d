/* Reads tables of measurements, long or wide, into ensembles. formats/tables.md has the rules. */
#ifndef LQ_ANALYSIS_LOAD_H
#define LQ_ANALYSIS_LOAD_H

#include "core/error.h"
#include "stats/ensemble.h"
#include "table/reader.h"

typedef struct {
    const char **by, **ignore; /* columns; NULL-terminated, or NULL */
    const char *ensemble;      /* the name for rows that give none, or NULL */
    uint64_t drop;
    bool partial;
    lq_row_taker take_result; /* for tables of results with errors, which NULL refuses */
    void *results;            /* its context */
} lq_load_options;

typedef struct {
    lq_ensemble *ensembles;
    size_t count;
    char **history; /* of the first table */
    size_t history_lines;
} lq_dataset;

/* Results leave it without ensembles. Clear the dataset also after an error. */
LQ_CHECKED lq_error lq_load_dataset(const char *const *paths, const lq_load_options *options,
                                    lq_dataset *dataset);
void lq_clear_dataset(lq_dataset *dataset);

#endif
