#include "analysis/compare.h"

#include "analysis/index.h"
#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Exact results have no errors, but solvers and rounding leave about this share. */
#define LEAST_RELATIVE_ERROR 1e-9

typedef struct {
    lq_comparison *comparison;
    lq_quote_index index;
    bool *listed; /* for each result */
} matcher;

static const char *cell_of(const lq_row *row, const char *name)
{
    int column = lq_row_column(row, name);
    const char *text = column < 0 ? "" : row->cells[column].text;
    return strcmp(text, "NA") == 0 ? "" : text;
}

static double pull_of(const lq_pair *pair)
{
    double own = isnan(pair->ours->error) ? 0 : pair->ours->error;
    double error =
        fmax(hypot(own, pair->published_error), LEAST_RELATIVE_ERROR * fabs(pair->published));
    double difference = pair->ours->value - pair->published;
    return difference == 0 ? 0 : difference / error;
}

static void add_pair(lq_comparison *comparison, const lq_row *row, lq_pair pair)
{
    const char *quantity = cell_of(row, "quantity");
    char *keys = lq_pairs_of(pair.ours->name, NULL);
    bool says_keys = !*keys || strchr(cell_of(row, "observable"), '[');
    pair.quantity = !*quantity  ? lq_format("%s", pair.ours->name)
                    : says_keys ? lq_format("%s", quantity)
                                : lq_format("%s, %s", quantity, keys);
    free(keys);
    pair.source = lq_format("%s", cell_of(row, "source"));
    pair.pull = pull_of(&pair);
    comparison->pairs =
        lq_reach(comparison->pairs, &comparison->room, comparison->count, sizeof pair);
    comparison->pairs[comparison->count++] = pair;
}

static lq_error read_published(lq_row *row, lq_pair *pair)
{
    int value = lq_row_column(row, "value"), error = lq_row_column(row, "error");
    if (value < 0 || error < 0 || lq_row_column(row, "observable") < 0)
        return lq_fail(LQ_FAILURE, "published values need the columns observable, value and error");
    if (!*cell_of(row, "observable"))
        return lq_fail(LQ_FAILURE, "the observable is missing");
    LQ_TRY(lq_row_number(row, (size_t)value, &pair->published));
    LQ_TRY(lq_row_number(row, (size_t)error, &pair->published_error));
    if (!isnan(pair->published) && !(pair->published_error >= 0))
        return lq_fail(LQ_FAILURE, "the value needs an error, which is 0 if it is exact");
    if (isnan(pair->published) && !isnan(pair->published_error))
        return lq_fail(LQ_FAILURE, "there is an error, but no value");
    return NULL;
}

/* A mere part of a name is too little, since a row may be meant for other results than these. */
static lq_match best_match(const lq_quote *results, lq_candidates among, const char *typed)
{
    for (size_t i = 0; i < among.count; i++)
        if (lq_match_quote(&results[among.places[i]], typed) == LQ_SAME_NAME)
            return LQ_SAME_NAME;
    return LQ_SAME_BASE;
}

/* A row for another lattice is normal, but a name or a key that no result has may be misspelt. */
static void report_unused(const lq_quote_index *index, const char *typed)
{
    if (!lq_is_indexed(index, typed, NULL)) {
        lq_warning("no result is called %.*s, so %s is not compared", (int)strcspn(typed, "["),
                   typed, typed);
        return;
    }
    for (lq_pair_walk pair = lq_walk_pairs(typed); lq_next_pair(&pair);)
        if (!lq_is_indexed(index, typed, &pair.key)) {
            lq_warning("no result has the key %.*s=, so %s is not compared", pair.key.length,
                       pair.key.text, typed);
            return;
        }
    lq_detail("no result fits %s", typed);
}

static lq_error take_published(lq_row *row, void *context)
{
    matcher *m = context;
    lq_pair pair = {0};
    LQ_TRY(read_published(row, &pair));
    const char *typed = cell_of(row, "observable");
    const lq_quote *results = m->comparison->results.results;
    lq_candidates among = lq_candidates_for(&m->index, typed);
    bool has_value = !isnan(pair.published), found = false;
    lq_match needed = has_value ? best_match(results, among, typed) : LQ_SAME_BASE;
    for (size_t i = 0; i < among.count; i++) {
        size_t place = among.places[i];
        if (lq_match_quote(&results[place], typed) < needed)
            continue;
        if (found && has_value)
            return lq_fail(LQ_FAILURE, "'%s' fits both %s and %s", typed, pair.ours->full_name,
                           results[place].full_name);
        pair.ours = &results[place];
        if (has_value || !m->listed[place])
            add_pair(m->comparison, row, pair);
        found = m->listed[place] = true;
    }
    if (!found)
        report_unused(&m->index, typed);
    return NULL;
}

static lq_error read_pairs(const char *const *published, lq_comparison *comparison)
{
    matcher m = {comparison, lq_index_quotes(&comparison->results),
                 lq_new(comparison->results.count * sizeof(bool))};
    lq_error error = lq_read_tables(published, false, take_published, &m);
    lq_clear_quote_index(&m.index);
    free(m.listed);
    return error;
}

lq_error lq_compare(const char *const *published, const char *const *results,
                    lq_comparison *comparison)
{
    LQ_TRY(lq_read_tables(results, false, lq_take_quotes, &comparison->results));
    LQ_TRY(read_pairs(published, comparison));
    if (comparison->count == 0)
        return lq_fail(LQ_FAILURE, "no row of %s fits any of the results", *published);
    bool any_value = false;
    for (size_t i = 0; i < comparison->count; i++)
        any_value |= !isnan(comparison->pairs[i].published);
    if (!any_value)
        lq_warning("no value in %s fits any of the results, so nothing is checked", *published);
    return NULL;
}

void lq_clear_comparison(lq_comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; i++) {
        free(comparison->pairs[i].quantity);
        free(comparison->pairs[i].source);
    }
    free(comparison->pairs);
    lq_clear_quotes(&comparison->results);
    *comparison = (lq_comparison){0};
}

bool lq_disagrees(const lq_pair *pair)
{
    return !isnan(pair->published) && !(fabs(pair->pull) <= LQ_LARGEST_PULL);
}
