#include "plot/figure.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LINES = 500 };

lq_trace *lq_trace_of(lq_figure *figure, lq_trace_title title)
{
    char *key = lq_format("%s\n%s\n%s\n%d", title.name, title.source, title.x_label, title.style);
    size_t number = lq_number_of(&figure->keys, key);
    free(key);
    if (number == figure->count) {
        figure->traces = lq_reach(figure->traces, &figure->room, number, sizeof *figure->traces);
        figure->traces[figure->count++].title = (lq_trace_title){
            lq_intern(&figure->texts, title.name), lq_intern(&figure->texts, title.source),
            lq_intern(&figure->texts, title.x_label), title.style};
    }
    return &figure->traces[number];
}

void lq_add_mark(lq_trace *trace, lq_mark mark)
{
    if (!isfinite(mark.x) || !isfinite(mark.y))
        return;
    trace->marks = lq_reach(trace->marks, &trace->room, trace->count, sizeof mark);
    trace->marks[trace->count++] = mark;
}

static lq_error choose(const lq_figure *figure, const char *typed, bool *chosen)
{
    lq_match best = LQ_NO_MATCH;
    for (size_t i = 0; i < figure->count; i++) {
        lq_match match = lq_match_name(figure->traces[i].title.name, typed);
        best = match > best ? match : best;
    }
    best = best == LQ_SAME_NAME ? LQ_SAME_BASE : best; /* chi is also chi[reweight=beta] */
    for (size_t i = 0; i < figure->count; i++)
        chosen[i] |= lq_match_name(figure->traces[i].title.name, typed) >= best;
    return best ? NULL : lq_fail(LQ_USAGE, "the table has no observable '%s'", typed);
}

static int compare_marks(const void *a, const void *b)
{
    const lq_mark *first = a, *second = b;
    double lead = first->run != second->run         ? first->run - second->run
                  : first->config != second->config ? first->config - second->config
                                                    : first->x - second->x;
    return (lead > 0) - (lead < 0);
}

/* More lines than this make a solid band, and take gnuplot minutes. */
static void thin_lines(lq_trace *trace)
{
    size_t lines = 1, kept = 0;
    for (size_t i = 1; i < trace->count; i++)
        lines += !lq_on_one_line(&trace->marks[i - 1], &trace->marks[i]);
    if (trace->title.style != LQ_LINE || lines <= MOST_LINES || 2 * lines > trace->count)
        return;
    size_t every = (lines + MOST_LINES - 1) / MOST_LINES;
    lq_mark last = trace->marks[0];
    for (size_t i = 0, line = 0; i < trace->count; i++) {
        line += !lq_on_one_line(&last, &trace->marks[i]);
        last = trace->marks[i];
        if (line % every == 0)
            trace->marks[kept++] = last;
    }
    trace->count = kept;
    lq_notice("%s: one in %zu of its %zu lines is drawn", trace->title.name, every, lines);
}

static void finish_trace(lq_trace *trace, const lq_view *view, size_t *dropped)
{
    size_t kept = 0;
    bool sorted = true;
    for (size_t i = 0; i < trace->count; i++) {
        lq_mark mark = trace->marks[i];
        if (!lq_in_range(view->range, mark.x))
            continue;
        if ((view->log_x && mark.x <= 0) || (view->log_y && mark.y <= 0)) {
            *dropped += trace->title.style != LQ_FITTED_CURVE;
            continue;
        }
        sorted &= kept == 0 || compare_marks(&trace->marks[kept - 1], &mark) <= 0;
        trace->marks[kept++] = mark;
    }
    trace->count = kept;
    if (!sorted)
        qsort(trace->marks, kept, sizeof *trace->marks, compare_marks);
    thin_lines(trace);
}

lq_error lq_finish_figure(lq_figure *figure, const lq_view *view)
{
    bool *chosen = lq_new(figure->count * sizeof *chosen);
    lq_error error = NULL;
    for (const char **name = view->observables; name && *name && !error; name++)
        error = choose(figure, *name, chosen);
    size_t kept = 0, dropped = 0;
    for (size_t i = 0; i < figure->count; i++) {
        lq_trace trace = figure->traces[i];
        trace.count = !view->observables || chosen[i] ? trace.count : 0;
        finish_trace(&trace, view, &dropped);
        if (trace.count > 0) {
            figure->traces[kept++] = trace;
        } else {
            free(trace.marks);
            free(trace.note);
        }
    }
    figure->count = kept;
    free(chosen);
    if (!error && kept == 0)
        return lq_fail(LQ_FAILURE, "nothing to draw%s", dropped ? " on a logarithmic axis" : "");
    if (!error && dropped > 0)
        lq_warning("a logarithmic axis leaves out what is not above 0: %zu of the points", dropped);
    return error;
}

void lq_clear_figure(lq_figure *figure)
{
    for (size_t i = 0; i < figure->count; i++) {
        free(figure->traces[i].marks);
        free(figure->traces[i].note);
    }
    free(figure->traces);
    lq_clear_dictionary(&figure->keys);
    lq_clear_dictionary(&figure->texts);
    *figure = (lq_figure){0};
}
