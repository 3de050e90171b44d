#include "plot/means.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

lq_trace *lq_trace_along_x(lq_figure *figure, lq_trace_title title)
{
    char *name = lq_name_without(title.name, LQ_MOMENTUM_KEY);
    if (title.style == LQ_LINE && strcmp(name, title.name) != 0)
        title.style = LQ_DOTS;
    title.x_label = title.x_label ? title.x_label : meaning_of_x(title.name);
    title.name = name;
    lq_trace *trace = lq_trace_of(figure, title);
    free(name);
    return trace;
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

/* The first key of `name` whose numbers differ, or NULL. */
static char *find_parameter(const lq_trace *traces, size_t count, const char *name)
{
    for (lq_pair_walk pair = lq_walk_pairs(name); lq_next_pair(&pair);) {
        char *key = lq_copy_piece(pair.key);
        if (varies(traces, count, key))
            return key;
        free(key);
    }
    return NULL;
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
    char *key = find_parameter(members, count, members->title.source);
    key = key ? key : find_parameter(members, count, members->title.name);
    for (size_t i = 0; i < count; i++) {
        size_t length;
        lq_trace_title title = members[i].title;
        lq_mark mark = members[i].marks[0];
        if (count > 2 && several_names && lq_split_numbered(title.name, &length, &mark.x))
            lq_add_mark(
                lq_trace_along_x(figure, (lq_trace_title){stem, title.source, NULL, title.style}),
                mark);
        else
            place_mean(figure, &members[i], key, (double)i + 1);
    }
    free(key);
}

typedef struct {
    lq_trace *members;
    size_t count, room;
} family;

void lq_place_means(const lq_figure *plain, lq_figure *figure)
{
    lq_dictionary stems = {0};
    family *families = lq_new(plain->count * sizeof *families);
    for (const lq_trace *trace = plain->traces; trace < plain->traces + plain->count; trace++) {
        if (trace->count == 0)
            continue;
        const char *name = trace->title.name;
        size_t length;
        double number;
        if (strchr(name, '[') || !lq_split_numbered(name, &length, &number))
            length = strcspn(name, "[");
        char *stem = lq_format("%.*s", (int)length, name);
        family *f = &families[lq_number_of(&stems, stem)];
        free(stem);
        f->members = lq_reach(f->members, &f->room, f->count, sizeof *trace);
        f->members[f->count++] = *trace;
    }
    for (size_t i = 0; i < stems.count; i++) {
        place_family(figure, families[i].members, families[i].count, stems.texts[i]);
        free(families[i].members);
    }
    free(families);
    lq_clear_dictionary(&stems);
}
