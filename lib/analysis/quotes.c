#include "analysis/quotes.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/ensemble.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 200 };

double lq_coordinate_of(const lq_quote *result, const char *key)
{
    for (size_t i = 0; i < result->count; i++)
        if (strcmp(result->coordinates[i].key, key) == 0)
            return result->coordinates[i].value;
    return NAN;
}

static void add_coordinate(lq_quotes *quotes, lq_quote *result, const char *key, double value)
{
    if (isnan(value) || !isnan(lq_coordinate_of(result, key)))
        return;
    result->coordinates =
        lq_reach(result->coordinates, &result->room, result->count, sizeof *result->coordinates);
    result->coordinates[result->count++] = (lq_coordinate){lq_intern(&quotes->texts, key), value};
}

static void add_keys(lq_quotes *quotes, lq_quote *result, const char *name)
{
    for (lq_pair_walk pair = lq_walk_pairs(name); lq_next_pair(&pair);) {
        char *key = lq_copy_piece(pair.key);
        add_coordinate(quotes, result, key, lq_number_of_pair(&pair));
        free(key);
    }
    double extents[4];
    if (lq_extents_of(name, extents)) {
        add_coordinate(quotes, result, "L", extents[0]);
        add_coordinate(quotes, result, "T", extents[3]);
    }
}

/* What lq-stat and lq-pa-ising say about a result, and no part of its place. */
static bool is_account(const lq_row *row, const char *name)
{
    static const char *const of_mean[] = {"window", "n", NULL};
    static const char *const of_annealing[] = {"rho_f", "samples", "runs", NULL};
    return (lq_find_name(of_mean, name) >= 0 && lq_row_column(row, "tau_int") >= 0) ||
           (lq_find_name(of_annealing, name) >= 0 && lq_row_column(row, "rho_t") >= 0);
}

/* All steps in beta come from the same runs. */
static const char *annealed_ensemble(lq_quotes *quotes, const lq_row *row)
{
    const char *history = lq_row_comment(row, "lq-pa-ising ");
    if (!history)
        return lq_row_column(row, "rho_t") >= 0 ? "NA" : NULL;
    char *model = lq_annealed_model(history);
    const char *kept = lq_intern(&quotes->texts, model);
    free(model);
    return kept;
}

static void start_table(lq_quotes *quotes, const lq_row *row)
{
    lq_quote_columns *c = &quotes->columns;
    free(c->error_of);
    free(c->locates);
    *c = (lq_quote_columns){lq_row_column(row, "observable"), lq_row_column(row, "ensemble"),
                            lq_row_error_columns(row), lq_new(row->columns * sizeof(bool)),
                            annealed_ensemble(quotes, row)};
    c->name = c->name >= 0 ? c->name : lq_row_column(row, "parameter");
    for (size_t i = 0; i < row->columns; i++)
        c->locates[i] = c->error_of[i] < 0 && (int)i != c->ensemble && *row->names[i] &&
                        !is_account(row, row->names[i]);
    for (size_t i = 0; i < row->columns; i++) {
        if (c->error_of[i] >= 0)
            c->locates[c->error_of[i]] = false;
        if (c->name >= 0 && c->error_of[i] != lq_row_column(row, "error"))
            c->error_of[i] = -1; /* the row's name is for one result */
    }
}

static lq_error add_columns(lq_quotes *quotes, lq_quote *result, lq_row *row)
{
    for (size_t i = 0; i < row->columns; i++) {
        if (!quotes->columns.locates[i] || lq_row_holds_word(row, i))
            continue;
        double value;
        LQ_TRY(lq_row_number(row, i, &value));
        add_coordinate(quotes, result, row->names[i], value);
    }
    return NULL;
}

/* While the coordinates are those of the columns alone. Twelve digits make 0.3 of 3 * 0.1. */
static void name_place(lq_quote *result)
{
    const char *ensemble = result->ensemble ? result->ensemble : "";
    char *place = lq_pairs_of(ensemble, NULL);
    if (!*place && *ensemble && strcmp(ensemble, "NA") != 0)
        lq_append(&place, "ensemble=%s", ensemble);
    for (size_t i = 0; i < result->count; i++)
        lq_append(&place, "%s%s=%.12g", *place ? "," : "", result->coordinates[i].key,
                  result->coordinates[i].value);
    char *base = lq_base_of(result->name), *pairs = lq_pairs_of(result->name, NULL);
    result->place = place;
    result->full_name = lq_join_name(base, pairs, place);
    free(pairs);
    free(base);
}

static lq_error add_result(lq_quotes *quotes, lq_row *row, size_t column)
{
    const lq_quote_columns *c = &quotes->columns;
    const char *name = c->name < 0 ? row->names[column] : row->cells[c->name].text;
    const char *ensemble = c->ensemble < 0
                               ? c->ensemble_of_all
                               : lq_intern(&quotes->texts, row->cells[c->ensemble].text);
    quotes->results = lq_reach(quotes->results, &quotes->room, quotes->count, sizeof(lq_quote));
    lq_quote *result = &quotes->results[quotes->count++];
    *result = (lq_quote){.name = lq_intern(&quotes->texts, name),
                         .ensemble = ensemble,
                         .file = lq_intern(&quotes->texts, row->file),
                         .line = row->line};
    LQ_TRY(lq_row_number(row, column, &result->value));
    LQ_TRY(lq_row_number(row, (size_t)c->error_of[column], &result->error));
    LQ_TRY(add_columns(quotes, result, row));
    name_place(result);
    add_keys(quotes, result, name);
    add_keys(quotes, result, ensemble);
    return NULL;
}

lq_error lq_take_quotes(lq_row *row, void *context)
{
    lq_quotes *quotes = context;
    if (row->columns > MOST_COLUMNS)
        return lq_fail(LQ_FAILURE, "a table of results may have up to %d columns", MOST_COLUMNS);
    if (row->starts_table)
        start_table(quotes, row);
    size_t before = quotes->count;
    for (size_t i = 0; i < row->columns; i++)
        if (quotes->columns.error_of[i] >= 0)
            LQ_TRY(add_result(quotes, row, i));
    if (quotes->count == before)
        return lq_fail(LQ_FAILURE, "the errors of a column NAME must be called NAME_error, or "
                                   "follow it as 'error'");
    return NULL;
}

void lq_clear_quotes(lq_quotes *quotes)
{
    for (size_t i = 0; i < quotes->count; i++) {
        free(quotes->results[i].place);
        free(quotes->results[i].full_name);
        free(quotes->results[i].coordinates);
    }
    free(quotes->results);
    free(quotes->columns.error_of);
    free(quotes->columns.locates);
    lq_clear_dictionary(&quotes->texts);
    *quotes = (lq_quotes){0};
}

lq_match lq_match_quote(const lq_quote *result, const char *typed)
{
    lq_match own = lq_match_name(result->name, typed),
             full = lq_match_name(result->full_name, typed);
    return own > full ? own : full;
}
