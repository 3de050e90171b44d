/* An ensemble while its rows come in, in any order. Private to lib/analysis. */
#ifndef LQ_ANALYSIS_DRAFT_H
#define LQ_ANALYSIS_DRAFT_H

#include "core/error.h"
#include "stats/ensemble.h"
#include "table/dictionary.h"

typedef struct {
    int64_t config;
    uint32_t chain;
    uint32_t line; /* counted through all the input */
} lq_stamp;

typedef struct {
    lq_observable observable; /* its samples are still numbers of rows */
    size_t room, name_number;
    size_t successor; /* the one that was asked for next, last time */
} lq_draft_observable;

/* All zero is empty. */
typedef struct {
    lq_dictionary chains, names, keys;
    lq_stamp *rows; /* NULL while they are adjacent lines of one chain, evenly spaced */
    lq_stamp first_row;
    int64_t step;
    size_t row_count, row_room;
    lq_draft_observable *observables; /* one for each key */
    size_t observable_room, last;
} lq_draft;

/* The number of the observable, which is added if it is new. */
size_t lq_draft_observable_at(lq_draft *draft, const char *name, double x, bool numbered);

LQ_CHECKED lq_error lq_draft_add_row(lq_draft *draft, lq_stamp stamp);

/* Gives the observables these values in the last row. NaN is none. */
LQ_CHECKED lq_error lq_draft_add_values(lq_draft *draft, const size_t *observables,
                                        const double *values, size_t count);

/* Two rows that give an observable a value on the same configuration. */
typedef struct {
    const char *observable;
    lq_stamp first, second;
} lq_repeat;

/* Moves the values into `ensemble`, but for the first `drop` configurations of each chain. False,
 * with `repeat` set, if a configuration comes twice. Clear both in either case. */
bool lq_finish_draft(lq_draft *draft, uint64_t drop, lq_ensemble *ensemble, lq_repeat *repeat);

void lq_clear_draft(lq_draft *draft);

#endif
