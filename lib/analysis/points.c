#include "analysis/points.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 200, MOST_NAMES_LISTED = 12 };

/* A number that could serve as the x. */
typedef struct {
    const char *key;
    double value;
} coordinate;

typedef struct lq_quoted {
    const char *name, *ensemble; /* the latter is NULL if each row stands alone */
    const char *file;
    uint64_t line;
    double value, error;
    coordinate *coordinates;
    size_t count, room;
} quoted;

static const char *keep_text(lq_quotes *quotes, const char *text)
{
    size_t number = lq_number_of(&quotes->texts, text);
    return quotes->texts.texts[number];
}

static double coordinate_of(const quoted *result, const char *key)
{
    for (size_t i = 0; i < result->count; i++)
        if (strcmp(result->coordinates[i].key, key) == 0)
            return result->coordinates[i].value;
    return NAN;
}

static void add_coordinate(lq_quotes *quotes, quoted *result, const char *key, double value)
{
    if (isnan(value) || !isnan(coordinate_of(result, key)))
        return;
    result->coordinates =
        lq_reach(result->coordinates, &result->room, result->count, sizeof *result->coordinates);
    result->coordinates[result->count++] = (coordinate){keep_text(quotes, key), value};
}

static void add_keys(lq_quotes *quotes, quoted *result, const char *name)
{
    char *pairs = lq_pairs_of(name, NULL), *rest = pairs;
    for (char *pair; (pair = strsep(&rest, ","));) {
        const char *key = strsep(&pair, "=");
        add_coordinate(quotes, result, key, lq_number_of_key(name, key));
    }
    free(pairs);
    double extents[4];
    if (lq_extents_of(name, extents)) {
        add_coordinate(quotes, result, "L", extents[0]);
        add_coordinate(quotes, result, "T", extents[3]);
    }
}

/* The columns that are neither a result, nor an error, nor lq-stat's account of one. */
static lq_error add_columns(lq_quotes *quotes, quoted *result, lq_row *row, const int *error_of)
{
    static const char *const accounts[] = {"", "ensemble", "window", "n", NULL};
    bool is_error[MOST_COLUMNS] = {0}, has_account = lq_row_column(row, "tau_int") >= 0;
    for (size_t i = 0; i < row->columns; i++)
        if (error_of[i] >= 0)
            is_error[error_of[i]] = true;
    for (size_t i = 0; i < row->columns; i++) {
        int account = lq_find_name(accounts, row->names[i]);
        if (error_of[i] >= 0 || is_error[i] || lq_row_holds_word(row, i) ||
            (account >= 0 && (account < 2 || has_account)))
            continue;
        double value;
        LQ_TRY(lq_row_number(row, i, &value));
        add_coordinate(quotes, result, row->names[i], value);
    }
    return NULL;
}

static const char *ensemble_of(lq_quotes *quotes, const lq_row *row)
{
    int column = lq_row_column(row, "ensemble");
    if (column >= 0)
        return keep_text(quotes, row->cells[column].text);
    /* All steps in beta come from the same runs. */
    return lq_row_comment(row, "lq-pa-ising ") || lq_row_column(row, "rho_t") >= 0 ? "NA" : NULL;
}

static lq_error add_result(lq_quotes *quotes, lq_row *row, const char *name, size_t column,
                           const int *error_of)
{
    quotes->results = lq_reach(quotes->results, &quotes->room, quotes->count, sizeof(quoted));
    quoted *result = &quotes->results[quotes->count++];
    *result = (quoted){.name = keep_text(quotes, name),
                       .ensemble = ensemble_of(quotes, row),
                       .file = keep_text(quotes, row->file),
                       .line = row->line};
    LQ_TRY(lq_row_number(row, column, &result->value));
    LQ_TRY(lq_row_number(row, (size_t)error_of[column], &result->error));
    LQ_TRY(add_columns(quotes, result, row, error_of));
    add_keys(quotes, result, name);
    add_keys(quotes, result, result->ensemble ? result->ensemble : "");
    return NULL;
}

lq_error lq_take_quotes(lq_row *row, void *context)
{
    lq_quotes *quotes = context;
    if (row->columns > MOST_COLUMNS)
        return lq_fail(LQ_FAILURE, "a table of results may have up to %d columns", MOST_COLUMNS);
    int error_of[MOST_COLUMNS] = {0}, name = lq_row_column(row, "observable");
    name = name >= 0 ? name : lq_row_column(row, "parameter");
    for (size_t i = 0; i < row->columns; i++)
        error_of[i] = lq_row_error_column(row, i);
    size_t before = quotes->count;
    for (size_t i = 0; i < row->columns; i++)
        if (error_of[i] >= 0 && (name < 0 || error_of[i] == lq_row_column(row, "error")))
            LQ_TRY(add_result(quotes, row, name < 0 ? row->names[i] : row->cells[name].text, i,
                              error_of));
    if (quotes->count == before)
        return lq_fail(LQ_FAILURE, "the errors of a column NAME must be called NAME_error, or "
                                   "follow it as 'error'");
    return NULL;
}

void lq_clear_quotes(lq_quotes *quotes)
{
    for (size_t i = 0; i < quotes->count; i++)
        free(quotes->results[i].coordinates);
    free(quotes->results);
    lq_clear_dictionary(&quotes->texts);
    *quotes = (lq_quotes){0};
}

typedef struct {
    const quoted **results;
    size_t count;
} selection;

static lq_error refuse_choice(selection among, const char *complaint)
{
    lq_dictionary seen = {0};
    char *names = lq_format("%s", "");
    for (size_t i = 0; i < among.count && seen.count <= MOST_NAMES_LISTED; i++) {
        size_t known = seen.count;
        if (lq_number_of(&seen, among.results[i]->name) == known)
            lq_append(&names, " %s", known < MOST_NAMES_LISTED ? among.results[i]->name : "...");
    }
    lq_error error = lq_fail(LQ_USAGE, "%s among%s", complaint, names);
    lq_clear_dictionary(&seen);
    free(names);
    return error;
}

/* Keeps the results whose names fit best. */
static lq_error narrow(selection *s, const char *typed)
{
    lq_match best = LQ_NO_MATCH;
    for (size_t i = 0; i < s->count; i++) {
        lq_match match = lq_match_name(s->results[i]->name, typed);
        best = match > best ? match : best;
    }
    if (!best)
        return lq_error_at(refuse_choice(*s, "it is not"), "--observable %s", typed);
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++)
        if (lq_match_name(s->results[i]->name, typed) == best)
            s->results[kept++] = s->results[i];
    s->count = kept;
    return NULL;
}

/* Names may differ in their keys, as a kappa does that is tuned for each ensemble. */
static lq_error name_points(selection s, lq_points *points)
{
    const char *first = s.results[0]->name;
    points->name = lq_base_of(first);
    bool alike = true;
    for (size_t i = 1; i < s.count; i++) {
        if (!lq_has_base(s.results[i]->name, points->name))
            return refuse_choice(s, "choose with --observable");
        alike &= s.results[i]->name == first;
    }
    if (alike)
        lq_append(&points->name, "%s", first + strlen(points->name));
    return NULL;
}

static lq_error refuse_correlated(selection s)
{
    lq_dictionary ensembles = {0};
    const quoted *twin = NULL;
    bool alike = true;
    for (size_t i = 0; i < s.count; i++) {
        size_t known = ensembles.count;
        if (s.results[i]->ensemble && lq_number_of(&ensembles, s.results[i]->ensemble) < known)
            twin = s.results[i];
        alike &= s.results[i]->name == s.results[0]->name;
    }
    lq_clear_dictionary(&ensembles);
    if (!twin)
        return NULL;
    if (!alike)
        return refuse_choice(s, "results of one ensemble are correlated; choose with --observable");
    return lq_fail(LQ_FAILURE,
                   "%s has several results on one ensemble, whose correlations this table has "
                   "lost; give lq-fit the measurements themselves",
                   twin->name);
}

/* A key that some results lack varies too, so that a damaged cell never changes the choice. */
static bool varies(selection s, const char *key)
{
    for (size_t i = 1; i < s.count; i++)
        if (coordinate_of(s.results[i], key) != coordinate_of(s.results[0], key))
            return true;
    return false;
}

static lq_error choose_x(selection s, const char *typed, const char **x_name)
{
    lq_dictionary seen = {0};
    char *choices = NULL;
    size_t fitting = 0;
    for (size_t i = 0; i < s.count; i++)
        for (size_t j = 0; j < s.results[i]->count; j++) {
            const char *key = s.results[i]->coordinates[j].key;
            size_t known = seen.count;
            if (lq_number_of(&seen, key) < known || (!typed && !varies(s, key)))
                continue;
            lq_append(&choices, " %s", key);
            if (!typed || strcmp(typed, key) == 0) {
                *x_name = key;
                fitting++;
            }
        }
    lq_error error = NULL;
    if (!choices)
        error = lq_fail(LQ_FAILURE, "no column without errors, and no key such as beta=6 in a "
                                    "name, has numbers that tell the points apart");
    else if (fitting != 1 && typed)
        error = lq_fail(LQ_USAGE, "-x: '%s' is not among the exact numbers of each point:%s", typed,
                        choices);
    else if (fitting != 1)
        error = lq_fail(LQ_USAGE, "choose with -x among%s", choices);
    lq_clear_dictionary(&seen);
    free(choices);
    return error;
}

static int compare_data(const void *a, const void *b)
{
    double first = ((const lq_datum *)a)->x, second = ((const lq_datum *)b)->x;
    return (first > second) - (first < second);
}

static lq_error choose(selection *s, const char *typed, const char *x_name, lq_points *points)
{
    if (typed)
        LQ_TRY(narrow(s, typed));
    LQ_TRY(name_points(*s, points));
    LQ_TRY(refuse_correlated(*s));
    LQ_TRY(choose_x(*s, x_name, &points->x_name));
    points->data = lq_new(s->count * sizeof *points->data);
    for (; points->count < s->count; points->count++) {
        const quoted *result = s->results[points->count];
        double x = coordinate_of(result, points->x_name);
        if (isnan(x))
            return lq_fail(LQ_FAILURE, "%s: line %" PRIu64 ": %s is missing or not a number",
                           result->file, result->line, points->x_name);
        points->data[points->count] = (lq_datum){x, result->value, result->error};
    }
    qsort(points->data, points->count, sizeof *points->data, compare_data);
    return NULL;
}

lq_error lq_choose_points(const lq_quotes *quotes, const char *typed, const char *x_name,
                          lq_points *points)
{
    *points = (lq_points){0};
    selection s = {lq_new(quotes->count * sizeof(quoted *)), quotes->count};
    for (size_t i = 0; i < s.count; i++)
        s.results[i] = &quotes->results[i];
    lq_error error = choose(&s, typed, x_name, points);
    free(s.results);
    return error;
}
