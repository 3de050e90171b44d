#include "job/measure.h"

#include "core/text.h"
#include "gauge/condition.h"
#include "gauge/traces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const lq_su3_field *links;
    const lq_header *header;
    lq_table *table;
    bool have_traces; /* one pass gives both */
    double plaquette, link_trace;
} subject;

static lq_error put_row(const subject *s, const char *name, bool depends_on_gauge, double value)
{
    if (!isfinite(value))
        return lq_fail(LQ_FAILURE, "%s is not finite: the links are not", name);
    const char *gauge = depends_on_gauge ? lq_header_get(s->header, "gauge") : NULL;
    char *observable = gauge ? lq_format("%s[gauge=%s]", name, gauge) : lq_format("%s", name);
    lq_table_text(s->table, lq_header_get(s->header, "ensemble"));
    lq_table_text(s->table, lq_header_get(s->header, "chain"));
    lq_table_text(s->table, lq_header_get(s->header, "config"));
    lq_table_text(s->table, observable);
    lq_table_text(s->table, NULL);
    lq_table_real(s->table, value);
    lq_table_end_row(s->table);
    free(observable);
    return NULL;
}

static lq_error need_traces(subject *s)
{
    if (!s->have_traces)
        LQ_TRY(lq_traces(s->links, &s->plaquette, &s->link_trace));
    s->have_traces = true;
    return NULL;
}

static lq_error plaquette(subject *s)
{
    LQ_TRY(need_traces(s));
    return put_row(s, "plaquette", false, s->plaquette);
}

static lq_error link_trace(subject *s)
{
    LQ_TRY(need_traces(s));
    return put_row(s, "link_trace", true, s->link_trace);
}

static lq_error polyakov(subject *s)
{
    double re, im;
    LQ_TRY(lq_polyakov_loop(s->links, &re, &im));
    LQ_TRY(put_row(s, "polyakov_re", false, re));
    LQ_TRY(put_row(s, "polyakov_im", false, im));
    return put_row(s, "polyakov_abs", false, hypot(re, im));
}

static lq_error theta(subject *s)
{
    const char *name = lq_header_get(s->header, "gauge");
    int gauge = name ? lq_find_name(lq_gauge_names, name) : LQ_LANDAU;
    if (gauge < 0)
        return lq_fail(LQ_FAILURE, "theta is not defined for the gauge '%s'", name);
    lq_gauge_condition condition;
    LQ_TRY(lq_measure_gauge_condition(s->links, NULL, gauge, &condition));
    return put_row(s, "theta", true, condition.theta);
}

static const char *const names[] = {"plaquette", "link_trace", "polyakov", "theta", NULL};
static lq_error (*const measures[])(subject *) = {plaquette, link_trace, polyakov, theta};

static void add(lq_measurement_list *list, lq_measurement item)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return;
    list->items[list->count++] = item;
}

lq_error lq_add_measurements(lq_measurement_list *list, const char *text)
{
    char *copy = lq_format("%s", text), *rest = copy;
    lq_error error = NULL;
    for (char *name; !error && (name = strsep(&rest, ","));) {
        int item;
        name += strspn(name, " ");
        error = lq_parse_choice(names, name, &item);
        if (!error)
            add(list, item);
    }
    free(copy);
    return error;
}

void lq_start_measurement_table(lq_table *table, const lq_header *field, const char *own_history)
{
    for (size_t i = 0; i < field->history_count; i++)
        lq_table_comment(table, field->history[i]);
    if (own_history)
        lq_table_comment(table, own_history);
    lq_table_header(table, (const char *const[]){"ensemble", "chain", "config", "observable", "x",
                                                 "value", NULL});
}

lq_error lq_measure(const lq_measurement_list *list, const lq_su3_field *links,
                    const lq_header *header, lq_table *table)
{
    subject s = {.links = links, .header = header, .table = table};
    for (int i = 0; i < list->count; i++)
        LQ_TRY(measures[list->items[i]](&s));
    return lq_output_flush(table->output);
}
