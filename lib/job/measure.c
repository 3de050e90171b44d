#include "job/measure.h"

#include "core/text.h"
#include "gauge/traces.h"
#include "job/measure_gauge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lq_subject subject;
    const lq_measurement_list *list;
    bool have_traces; /* one pass gives both */
    double plaquette, link_trace;
} measuring;

static lq_error put_number(const measuring *m, const char *name, lq_symmetry symmetry, double value)
{
    return lq_put_row(&m->subject, (lq_row){name, NULL, symmetry, NAN, value});
}

static lq_error need_traces(measuring *m)
{
    if (!m->have_traces)
        LQ_TRY(lq_traces(m->subject.links, &m->plaquette, &m->link_trace));
    m->have_traces = true;
    return NULL;
}

static lq_error plaquette(measuring *m)
{
    LQ_TRY(need_traces(m));
    return put_number(m, "plaquette", LQ_INVARIANT, m->plaquette);
}

static lq_error link_trace(measuring *m)
{
    LQ_TRY(need_traces(m));
    return put_number(m, "link_trace", LQ_FEELS_GAUGE, m->link_trace);
}

static lq_error polyakov(measuring *m)
{
    double re, im;
    LQ_TRY(lq_polyakov_loop(m->subject.links, &re, &im));
    LQ_TRY(put_number(m, "polyakov_re", LQ_FEELS_CENTRE, re));
    LQ_TRY(put_number(m, "polyakov_im", LQ_FEELS_CENTRE, im));
    return put_number(m, "polyakov_abs", LQ_INVARIANT, hypot(re, im));
}

static lq_error theta(measuring *m)
{
    return lq_measure_theta(&m->subject);
}

static lq_error gluon(measuring *m)
{
    return lq_measure_gluon(&m->subject, m->list->momenta);
}

static lq_error ghost(measuring *m)
{
    return lq_measure_ghost(&m->subject, m->list->momenta);
}

static const char *const names[] = {"plaquette", "link_trace", "polyakov", "theta",
                                    "gluon",     "ghost",      NULL};
static lq_error (*const measures[])(measuring *) = {plaquette, link_trace, polyakov,
                                                    theta,     gluon,      ghost};

bool lq_list_holds(const lq_measurement_list *list, lq_measurement item)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

lq_error lq_add_measurements(lq_measurement_list *list, const char *text)
{
    char *copy = lq_format("%s", text), *rest = copy;
    lq_error error = NULL;
    for (char *name; !error && (name = strsep(&rest, ","));) {
        int item;
        name += strspn(name, " ");
        error = lq_parse_choice(names, name, &item);
        if (!error && !lq_list_holds(list, item))
            list->items[list->count++] = item;
    }
    free(copy);
    return error;
}

void lq_start_measurement_table(lq_table *table, const lq_header *field, const char *own_history)
{
    static const char *const columns[] = {"ensemble", "chain", "config", "observable",
                                          "x",        "value", NULL};
    lq_start_table(table, field, own_history, columns);
}

lq_error lq_measure(const lq_measurement_list *list, const lq_su3_field *links,
                    const lq_header *header, lq_table *table)
{
    measuring m = {{links, header, table}, .list = list};
    for (int i = 0; i < list->count; i++)
        LQ_TRY(measures[list->items[i]](&m));
    return lq_output_flush(table->output);
}
