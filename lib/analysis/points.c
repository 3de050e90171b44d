#include "analysis/points.h"

#include "core/memory.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 12 };

typedef struct {
    const lq_quote **results;
    size_t count;
} selection;

static lq_error refuse_choice(selection among, const char *complaint)
{
    lq_dictionary seen = {0};
    char *names = lq_format("%s", "");
    for (size_t i = 0; i < among.count && seen.count <= MOST_NAMES_LISTED; i++)
        if (lq_is_new(&seen, among.results[i]->name))
            lq_append(&names, " %s",
                      seen.count <= MOST_NAMES_LISTED ? among.results[i]->name : "...");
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
        lq_match match = lq_match_quote(s->results[i], typed);
        best = match > best ? match : best;
    }
    if (!best)
        return lq_error_at(refuse_choice(*s, "it is not"), "--observable %s", typed);
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++)
        if (lq_match_quote(s->results[i], typed) == best)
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
    const lq_quote *twin = NULL;
    bool alike = true;
    for (size_t i = 0; i < s.count; i++) {
        if (s.results[i]->ensemble && !lq_is_new(&ensembles, s.results[i]->ensemble))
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
        if (lq_coordinate_of(s.results[i], key) != lq_coordinate_of(s.results[0], key))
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
            if (!lq_is_new(&seen, key) || (!typed && !varies(s, key)))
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
        const lq_quote *result = s->results[points->count];
        double x = lq_coordinate_of(result, points->x_name);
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
    selection s = {lq_new(quotes->count * sizeof(lq_quote *)), quotes->count};
    for (size_t i = 0; i < s.count; i++)
        s.results[i] = &quotes->results[i];
    lq_error error = choose(&s, typed, x_name, points);
    free(s.results);
    return error;
}
