#include "plot/fit.h"

#include "core/memory.h"
#include "core/text.h"
#include "plot/means.h"
#include "stats/fit.h"
#include "table/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CURVE_STEPS = 200 };

static int compare_comments(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Each of many ensembles has its own. */
static void sort_comments(const lq_row *row, lq_fit_rows *rows)
{
    free(rows->comments);
    rows->comment_count = 0;
    while (row->comments[rows->comment_count])
        rows->comment_count++;
    size_t size = rows->comment_count * sizeof(char *);
    rows->comments = memcpy(lq_new(size), row->comments, size);
    qsort(rows->comments, rows->comment_count, sizeof(char *), compare_comments);
}

static int compare_start(const void *prefix, const void *comment)
{
    return strncmp(prefix, *(char *const *)comment, strlen(prefix));
}

/* What follows "WHAT of ENSEMBLE: ", or with NULL for the ensemble "WHAT: ". NULL if nothing does.
 */
static const char *comment_on(const lq_fit_rows *rows, const char *what, const char *ensemble)
{
    char *prefix = ensemble ? lq_format("%s of %s: ", what, *ensemble ? ensemble : "NA")
                            : lq_format("%s: ", what);
    char **found =
        bsearch(prefix, rows->comments, rows->comment_count, sizeof *found, compare_start);
    const char *comment = found ? *found + strlen(prefix) : NULL;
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
    const char *text = comment_on(rows, "model", NULL),
               *points = comment_on(rows, "points", ensemble);
    const char *range = comment_on(rows, "range and period", ensemble);
    lq_trace_title title = {comment_on(rows, "observable", ensemble), ensemble,
                            comment_on(rows, "x", ensemble), LQ_ERROR_BARS};
    double low, high, period, slopes[LQ_MOST_PARAMETERS];
    if (!text || !points || !title.name || !range || !take_three(&range, &low, &high, &period))
        return lq_fail(LQ_FAILURE, "the # lines in which lq-fit describes this fit are missing");
    lq_error error = lq_parse_model(text, model);
    bool usable = !error && rows->count >= model->count;
    lq_error_free(error);
    if (!usable)
        return lq_fail(LQ_FAILURE, "the rows above do not give the parameters of '%.60s'", text);
    model->period = period;
    lq_trace *data = lq_trace_along_x(figure, title);
    for (lq_mark mark = {0}; take_three(&points, &mark.x, &mark.y, &mark.error);)
        lq_add_mark(data, mark);
    title.style = LQ_FITTED_CURVE;
    lq_trace *curve = lq_trace_along_x(figure, title);
    for (int step = 0; step <= CURVE_STEPS; step++) {
        double x = low + (high - low) * step / CURVE_STEPS;
        lq_add_mark(curve, (lq_mark){x, lq_model_at(model, x, rows->values, slopes), NAN,
                                     .run = (double)row->line});
    }
    lq_append(&curve->note, "%s%s", curve->note ? "; " : "", rows->note);
    return NULL;
}

lq_error lq_take_fit_row(lq_figure *figure, const lq_row *row, const char *ensemble,
                         const char *parameter, lq_mark value, lq_fit_rows *rows)
{
    if (row->starts_table)
        sort_comments(row, rows);
    int place = lq_find_name(lq_fit_figure_names, parameter);
    if (place == 0) {
        lq_model model = {0};
        lq_error error = draw_fit(figure, row, ensemble, &model, rows);
        lq_clear_model(&model);
        free(rows->note);
        rows->note = NULL;
        rows->count = 0;
        return error;
    }
    if (place > 0 || rows->count == LQ_MOST_PARAMETERS)
        return NULL;
    rows->values[rows->count++] = value.y;
    char *text = lq_with_error(value.y, value.error);
    lq_append(&rows->note, "%s%s = %s", rows->note ? ", " : "", parameter, text);
    free(text);
    return NULL;
}

void lq_clear_fit_rows(lq_fit_rows *rows)
{
    free(rows->comments);
    free(rows->note);
    *rows = (lq_fit_rows){0};
}
