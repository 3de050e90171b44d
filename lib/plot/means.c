#include "plot/means.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"
#include "table/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CURVE_STEPS = 200 };

static const char *meaning_of_x(const char *name)
{
    static const char *const meanings[][2] = {{"flow_", "flow time"},
                                              {"potential", "r"},
                                              {"gluon", "lattice momentum squared"},
                                              {"ghost", "lattice momentum squared"},
                                              {"wilson_loop", "t"},
                                              {"creutz", "t"},
                                              {"effective_mass", "t"},
                                              {"pion", "t"},
                                              {"pcac", "t"}};
    if (strstr(name, "reweight=beta"))
        return "beta";
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings; i++)
        if (strncmp(name, meanings[i][0], strlen(meanings[i][0])) == 0)
            return meanings[i][1];
    return "x";
}

void lq_add_at_x(lq_figure *figure, lq_trace_title title, lq_mark mark)
{
    char *name = lq_name_without(title.name, LQ_MOMENTUM_KEY);
    if (title.style == LQ_LINE && strcmp(name, title.name) != 0)
        title.style = LQ_DOTS;
    title.x_label = title.x_label ? title.x_label : meaning_of_x(title.name);
    title.name = name;
    lq_add_mark(lq_trace_of(figure, title), mark);
    free(name);
}

static double parameter_of(const lq_trace *trace, const char *key)
{
    double own = lq_number_of_key(trace->title.name, key);
    return isnan(own) ? lq_number_of_key(trace->title.source, key) : own;
}

static bool varies(const lq_trace *traces, size_t count, const char *key)
{
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        if (isnan(parameter_of(&traces[i], key)))
            return false;
        differs |= parameter_of(&traces[i], key) != parameter_of(traces, key);
    }
    return differs;
}

/* The first key whose numbers differ, or NULL. */
static char *find_parameter(const lq_trace *traces, size_t count)
{
    char *own = lq_pairs_of(traces->title.name, NULL), *found = NULL;
    char *pairs = lq_format("%s,%s", traces->title.source, own), *rest = pairs;
    for (char *pair; !found && (pair = strsep(&rest, ","));) {
        const char *key = strsep(&pair, "=");
        found = varies(traces, count, key) ? lq_format("%s", key) : NULL;
    }
    free(pairs);
    free(own);
    return found;
}

static void place_mean(lq_figure *figure, const lq_trace *mean, const char *key, double x)
{
    char *name = lq_name_without(mean->title.name, key),
         *pairs = lq_pairs_of(mean->title.source, key);
    const char *source = strchr(mean->title.source, '=') ? pairs : mean->title.source;
    lq_trace *trace =
        lq_trace_of(figure, (lq_trace_title){name, source, key ? key : "", LQ_ERROR_BARS});
    for (const lq_mark *mark = mean->marks; mark < mean->marks + mean->count; mark++)
        lq_add_mark(trace,
                    (lq_mark){key ? parameter_of(mean, key) : x, mark->y, mark->error, 0, 0});
    free(pairs);
    free(name);
}

/* All are numbered columns of one stem, or else share a base. */
static void place_family(lq_figure *figure, const lq_trace *members, size_t count, const char *stem)
{
    bool several_names = false;
    for (size_t i = 1; i < count; i++)
        several_names |= members[i].title.name != members->title.name;
    char *key = find_parameter(members, count);
    for (size_t i = 0; i < count; i++) {
        size_t length;
        lq_trace_title title = members[i].title;
        lq_mark mark = members[i].marks[0];
        if (count > 2 && several_names && lq_split_numbered(title.name, &length, &mark.x))
            lq_add_at_x(figure, (lq_trace_title){stem, title.source, NULL, title.style}, mark);
        else
            place_mean(figure, &members[i], key, (double)i + 1);
    }
    free(key);
}

void lq_place_means(lq_figure *plain, lq_figure *figure)
{
    lq_dictionary stems = {0};
    size_t *family = lq_new(plain->count * sizeof *family);
    for (size_t i = 0; i < plain->count; i++) {
        const char *name = plain->traces[i].title.name;
        size_t length;
        double number;
        if (strchr(name, '[') || !lq_split_numbered(name, &length, &number))
            length = strcspn(name, "[");
        char *stem = lq_format("%.*s", (int)length, name);
        family[i] = lq_number_of(&stems, stem);
        free(stem);
    }
    lq_trace *members = lq_new(plain->count * sizeof *members);
    for (size_t f = 0; f < stems.count; f++) {
        size_t count = 0;
        for (size_t i = 0; i < plain->count; i++)
            if (family[i] == f && plain->traces[i].count > 0)
                members[count++] = plain->traces[i];
        if (count > 0)
            place_family(figure, members, count, stems.texts[f]);
    }
    free(members);
    free(family);
    lq_clear_dictionary(&stems);
}

static const char *comment_on(const lq_row *row, const char *what, const char *ensemble)
{
    char *prefix = lq_format("%s of %s: ", what, *ensemble ? ensemble : "NA");
    const char *comment = lq_row_comment(row, prefix);
    free(prefix);
    return comment;
}

/* Three numbers, and the semicolon that may follow them. */
static bool take_three(const char **text, double *a, double *b, double *c)
{
    double *targets[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        char *end;
        *targets[i] = strtod(*text, &end);
        if (end == *text)
            return false;
        *text = end + (*end == ';');
    }
    return true;
}

static lq_error draw_fit(lq_figure *figure, const lq_row *row, const char *ensemble,
                         lq_model *model, lq_fit_rows *rows)
{
    const char *text = lq_row_comment(row, "model: "),
               *points = comment_on(row, "points", ensemble);
    const char *range = comment_on(row, "range and period", ensemble);
    lq_trace_title title = {comment_on(row, "observable", ensemble), ensemble,
                            comment_on(row, "x", ensemble), LQ_ERROR_BARS};
    double low, high, period, slopes[LQ_MOST_PARAMETERS];
    if (!text || !points || !title.name || !range || !take_three(&range, &low, &high, &period))
        return lq_fail(LQ_FAILURE, "the # lines in which lq-fit describes this fit are missing");
    lq_error error = lq_parse_model(text, model);
    bool usable = !error && rows->count >= model->count;
    lq_error_free(error);
    if (!usable)
        return lq_fail(LQ_FAILURE, "the rows above do not give the parameters of '%.60s'", text);
    model->period = period;
    for (lq_mark mark = {0}; take_three(&points, &mark.x, &mark.y, &mark.error);)
        lq_add_at_x(figure, title, mark);
    title.style = LQ_FITTED_CURVE;
    for (int step = 0; step <= CURVE_STEPS; step++) {
        double x = low + (high - low) * step / CURVE_STEPS;
        lq_add_at_x(figure, title,
                    (lq_mark){x, lq_model_at(model, x, rows->values, slopes), NAN,
                              .run = (double)row->line});
    }
    lq_trace *curve = &figure->traces[figure->keys.last];
    lq_append(&curve->note, "%s%s", curve->note ? "; " : "", rows->note);
    return NULL;
}

lq_error lq_take_fit_row(lq_figure *figure, const lq_row *row, const char *ensemble,
                         const char *parameter, lq_mark value, lq_fit_rows *rows)
{
    static const char *const after_chi2[] = {"dof", "chi2_expected", "p_value", "condition", NULL};
    if (strcmp(parameter, "chi2") == 0) {
        lq_model model = {0};
        lq_error error = draw_fit(figure, row, ensemble, &model, rows);
        lq_clear_model(&model);
        free(rows->note);
        *rows = (lq_fit_rows){0};
        return error;
    }
    if (lq_find_name(after_chi2, parameter) >= 0 || rows->count == LQ_MOST_PARAMETERS)
        return NULL;
    rows->values[rows->count++] = value.y;
    char *text = lq_with_error(value.y, value.error);
    lq_append(&rows->note, "%s%s = %s", rows->note ? ", " : "", parameter, text);
    free(text);
    return NULL;
}
