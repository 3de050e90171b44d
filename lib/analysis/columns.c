#include "analysis/columns.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"
#include "table/dictionary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_PARAMETER_VALUES = 64 };

typedef struct {
    const lq_row *row;
    bool *taken;
} header;

static void append(lq_column_list *list, size_t place)
{
    list->places = lq_reach(list->places, &list->room, list->count, sizeof *list->places);
    list->places[list->count++] = place;
}

static bool has(header h, const char *name)
{
    return lq_row_column(h.row, name) >= 0;
}

static int take(header h, const char *name)
{
    int place = lq_row_column(h.row, name);
    if (place >= 0)
        h.taken[place] = true;
    return place;
}

static lq_error refuse_twin_names(const lq_row *row)
{
    lq_dictionary names = {0};
    const char *twin = NULL;
    for (size_t i = 0; i < row->columns && !twin; i++)
        if (row->names[i][0] && !lq_is_new(&names, row->names[i]))
            twin = row->names[i];
    lq_clear_dictionary(&names);
    return twin ? lq_fail(LQ_FAILURE, "two columns of the header are called '%s'", twin) : NULL;
}

/* The steps of one run are no time series. They become the x, and each run a chain of one row. */
static lq_error assign_annealing(header h, const char *history, lq_columns *columns)
{
    if (!has(h, "beta") || !has(h, "run"))
        return lq_fail(LQ_FAILURE, "the rows of lq-pa-ising are steps in beta, and without the "
                                   "columns run and beta they cannot be averaged");
    columns->x = take(h, "beta");
    columns->chain = take(h, "run");
    if (has(h, "sample") && !h.taken[lq_row_column(h.row, "sample")])
        append(&columns->keys, (size_t)take(h, "sample"));
    columns->runs = lq_format("%s", history ? history : "");
    columns->model = lq_annealed_model(history);
    return NULL;
}

static bool holds_results(header h, bool annealing)
{
    return (has(h, "error") && (has(h, "mean") || has(h, "parameter"))) ||
           (annealing && has(h, "e_error"));
}

bool lq_may_hold_results(const lq_row *row)
{
    bool has_errors = lq_row_column(row, "error") >= 0;
    for (size_t i = 0; i < row->columns; i++)
        has_errors |= lq_stem_of_error(row->names[i]) > 0;
    return has_errors && lq_row_column(row, "config") < 0 && lq_row_column(row, "chain") < 0;
}

static lq_error assign(header h, const lq_load_options *options, lq_columns *columns)
{
    static const char *const none[] = {NULL};
    const char *history = lq_row_comment(h.row, "lq-pa-ising ");
    bool annealing = history || (has(h, "sample") && has(h, "run") && has(h, "beta"));
    if (holds_results(h, annealing))
        return lq_fail(LQ_FAILURE, "this table holds results with errors, not measurements");
    if (has(h, "sweep") && has(h, "functional") &&
        lq_find_name(options->by ? options->by : none, "sweep") < 0)
        return lq_fail(LQ_FAILURE, "the sweeps of a gauge fixing are no time series; lq-plot draws "
                                   "them, and --by sweep --by copy averages each over the fields");
    for (const char **name = options->ignore; name && *name; name++)
        take(h, *name);
    for (const char **name = options->by; name && *name; name++) {
        if (!has(h, *name))
            return lq_fail(LQ_USAGE, "--by: the table has no column '%s'", *name);
        append(&columns->keys, (size_t)take(h, *name));
    }
    columns->ensemble = take(h, "ensemble");
    columns->chain = take(h, "chain");
    columns->config = take(h, "config");
    bool is_long = has(h, "value") && (has(h, "observable") || (has(h, "x") && has(h, "config")));
    if (is_long) {
        columns->observable = take(h, "observable");
        columns->x = take(h, "x");
        append(&columns->values, (size_t)take(h, "value"));
    } else if (annealing) {
        LQ_TRY(assign_annealing(h, history, columns));
    }
    for (size_t i = 0; i < h.row->columns; i++)
        if (!h.taken[i] && h.row->names[i][0])
            append(is_long || lq_row_holds_word(h.row, i) ? &columns->constants : &columns->values,
                   i);
    if (columns->values.count == 0 && columns->constants.count > 0) {
        size_t word = columns->constants.places[0];
        return lq_fail(LQ_FAILURE, "%s: '%.40s' is not a number, so no column holds measurements",
                       h.row->names[word], h.row->cells[word].text);
    }
    return columns->values.count ? NULL : lq_fail(LQ_FAILURE, "no column holds measurements");
}

lq_error lq_assign_columns(const lq_row *row, const lq_load_options *options, lq_columns *columns)
{
    *columns = (lq_columns){.observable = -1, .x = -1};
    LQ_TRY(refuse_twin_names(row));
    header h = {row, lq_new(row->columns * sizeof *h.taken)};
    lq_error error = assign(h, options, columns);
    free(h.taken);
    return error;
}

void lq_clear_columns(lq_columns *columns)
{
    free(columns->values.places);
    free(columns->keys.places);
    free(columns->constants.places);
    free(columns->model);
    free(columns->runs);
    *columns = (lq_columns){0};
}

/* It steps one way or takes few values, which no measurement does. */
static bool is_scanned(const lq_series *series)
{
    double seen[MOST_PARAMETER_VALUES + 1];
    size_t distinct = 0;
    bool rises = false, falls = false;
    for (size_t i = 0; i < series->count; i++) {
        rises |= i > 0 && series->value[i] > series->value[i - 1];
        falls |= i > 0 && series->value[i] < series->value[i - 1];
        size_t place = 0;
        while (place < distinct && seen[place] != series->value[i])
            place++;
        if (place == distinct && distinct <= MOST_PARAMETER_VALUES)
            seen[distinct++] = series->value[i];
    }
    bool few = distinct <= MOST_PARAMETER_VALUES && 2 * distinct <= series->count;
    return distinct > 1 && (few || !rises || !falls);
}

lq_error lq_refuse_parameter(const lq_observable *observable)
{
    static const char *const parameters[] = {"beta", "\u03b2", "kappa", "mu", "temperature", NULL};
    for (const char *const *name = parameters; *name; name++)
        if (strcasecmp(observable->name, *name) == 0 && is_scanned(&observable->series))
            return lq_fail(LQ_FAILURE,
                           "the rows are at several values of %s; --by %s keeps them apart",
                           observable->name, observable->name);
    return NULL;
}
