#include "plot/read.h"

#include "core/memory.h"
#include "core/text.h"
#include "plot/fit.h"
#include "plot/means.h"
#include "stats/names.h"
#include "table/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCES = 12 };

/* The columns that tell runs apart. */
static const char *const source_names[] = {"ensemble", "chain",  "sample", "run",
                                           "matrix",   "config", "copy",   NULL};
enum { SOURCE_NAMES = sizeof source_names / sizeof *source_names - 1 };

/* The trace that an observable's last mark went to. It serves again within the same stretch. */
typedef struct {
    size_t stretch, trace;
} shortcut;

typedef struct {
    size_t column;
    int error;
    shortcut last;
} series;

/* A column of -1 is not there. */
typedef struct {
    lq_figure *figure, plain_means;
    const char *x_column;
    char *model; /* of lq-pa-ising, or empty */
    int sources[SOURCE_NAMES], name, x, y, error, config;
    bool is_fit;
    lq_fit_rows fit;
    series *wide;
    size_t wide_count;
    lq_dictionary runs;
    size_t *run_rows, run_room;
    size_t run, stretch; /* a stretch is of adjacent rows of one run and table, counted from 1 */
    lq_dictionary cells, names;
    const char *source_cells[SOURCE_NAMES];
    shortcut (*by_name)[2]; /* for rows without an x, and with one */
    size_t name_room;
} reader;

static lq_error number_in(lq_row *row, int column, double *value)
{
    *value = NAN;
    return column < 0 ? NULL : lq_row_number(row, (size_t)column, value);
}

static int choose_x(const lq_row *row, const int *error_of)
{
    static const char *const likely[] = {"sweep", "index", "config", "beta", NULL};
    for (const char *const *name = likely; *name; name++)
        if (lq_row_column(row, *name) >= 0)
            return lq_row_column(row, *name);
    if (lq_row_column(row, "chain") >= 0)
        return -1;
    if (row->columns > 1 && lq_row_column(row, "x") >= 0)
        return lq_row_column(row, "x");
    return row->columns > 2 && error_of[1] >= 0 && !lq_row_holds_word(row, 0) ? 0 : -1;
}

static lq_error start_wide_table(reader *r, const lq_row *row)
{
    if (r->x_column && lq_row_column(row, r->x_column) < 0)
        return lq_fail(LQ_USAGE, "--x-column: the table has no column '%s'", r->x_column);
    int *error_of = lq_row_error_columns(row);
    r->x = r->x_column ? lq_row_column(row, r->x_column) : choose_x(row, error_of);
    bool *taken = lq_new(row->columns * sizeof *taken);
    for (int i = 0; i < SOURCE_NAMES; i++) {
        if (r->sources[i] >= 0)
            taken[r->sources[i]] = true;
        r->sources[i] = r->sources[i] == r->x ? -1 : r->sources[i];
    }
    for (size_t i = 0; i < row->columns; i++)
        taken[i] |= (int)i == r->x || !row->names[i][0] || lq_row_holds_word(row, i);
    for (size_t i = 0; i < row->columns; i++)
        if (!taken[i] && error_of[i] >= 0)
            taken[error_of[i]] = true;
    r->wide = lq_resize(r->wide, row->columns * sizeof *r->wide);
    for (size_t i = 0; i < row->columns; i++)
        if (!taken[i])
            r->wide[r->wide_count++] = (series){i, error_of[i], {0}};
    free(error_of);
    free(taken);
    return NULL;
}

static lq_error start_table(reader *r, const lq_row *row)
{
    for (int i = 0; i < SOURCE_NAMES; i++)
        r->sources[i] = i < 2 || lq_row_column(row, "observable") < 0
                            ? lq_row_column(row, source_names[i])
                            : -1;
    free(r->model);
    r->model = lq_annealed_model(r->sources[0] < 0 ? lq_row_comment(row, "lq-pa-ising ") : NULL);
    r->is_fit = lq_row_column(row, "parameter") >= 0;
    r->name = lq_row_column(row, r->is_fit ? "parameter" : "observable");
    r->y = lq_row_column(row, lq_row_column(row, "mean") >= 0 ? "mean" : "value");
    r->error = lq_row_column(row, "error");
    r->config = lq_row_column(row, "config");
    r->x = lq_row_column(row, "x");
    r->wide_count = 0;
    r->name = r->y < 0 ? -1 : r->name;
    if (r->name >= 0 && r->x_column)
        return lq_fail(LQ_USAGE, "--x-column is for tables with a column for each observable");
    return r->name < 0 ? start_wide_table(r, row) : NULL;
}

static bool starts_stretch(reader *r, const lq_row *row)
{
    bool changed = row->starts_table;
    for (int i = 0; i < SOURCE_NAMES; i++) {
        const char *text = r->sources[i] < 0 ? "NA" : row->cells[r->sources[i]].text;
        if (row->starts_table || (r->sources[i] >= 0 && strcmp(text, r->source_cells[i]) != 0)) {
            r->source_cells[i] = lq_intern(&r->cells, text);
            changed = true;
        }
    }
    return changed;
}

/* Sets the number of the run, which r->runs describes. */
static void start_stretch(reader *r)
{
    char *source = lq_format("%s", r->model);
    for (int i = 0; i < SOURCE_NAMES; i++)
        if (strcmp(r->source_cells[i], "NA") != 0)
            lq_append(&source, "%s%s%s%s", *source ? "," : "", i ? source_names[i] : "",
                      i ? "=" : "", r->source_cells[i]);
    r->run = lq_number_of(&r->runs, source);
    free(source);
    r->run_rows = lq_reach(r->run_rows, &r->run_room, r->run, sizeof *r->run_rows);
    r->stretch++;
}

static lq_trace *find_trace(const reader *r, lq_figure *figure, lq_trace_title title,
                            shortcut *last)
{
    if (last->stretch != r->stretch) {
        const lq_trace *trace = (title.x_label ? lq_trace_of : lq_trace_along_x)(figure, title);
        *last = (shortcut){r->stretch, (size_t)(trace - figure->traces)};
    }
    return &figure->traces[last->trace];
}

/* Past a legend's worth, runs share one trace. */
static const char *source_of_line(const reader *r, size_t run)
{
    return run < MOST_SOURCES ? r->runs.texts[run] : LQ_OTHER_RUNS;
}

static lq_error take_wide_row(reader *r, lq_row *row, size_t run)
{
    lq_mark mark = {(double)r->run_rows[run], .run = (double)run};
    if (r->x >= 0)
        LQ_TRY(number_in(row, r->x, &mark.x));
    for (series *s = r->wide; s < r->wide + r->wide_count; s++) {
        LQ_TRY(number_in(row, (int)s->column, &mark.y));
        LQ_TRY(number_in(row, s->error, &mark.error));
        lq_trace_title title = {row->names[s->column], source_of_line(r, run),
                                r->x < 0 ? "row" : row->names[r->x],
                                s->error >= 0 ? LQ_ERROR_BARS
                                : r->x_column ? LQ_DOTS
                                              : LQ_LINE};
        lq_add_mark(find_trace(r, r->figure, title, &s->last), mark);
    }
    return NULL;
}

static lq_error take_long_row(reader *r, lq_row *row, size_t run)
{
    lq_mark mark = {0};
    double config;
    LQ_TRY(number_in(row, r->x, &mark.x));
    LQ_TRY(number_in(row, r->y, &mark.y));
    LQ_TRY(number_in(row, r->error, &mark.error));
    LQ_TRY(number_in(row, r->config, &config));
    lq_trace_title title = {row->cells[r->name].text, r->runs.texts[run], "config", LQ_ERROR_BARS};
    if (r->is_fit)
        return lq_take_fit_row(r->figure, row, title.source, title.name, mark, &r->fit);
    if (r->error < 0) {
        title.source = source_of_line(r, run);
        title.style = LQ_LINE;
        mark.run = (double)run;
        mark.config = isnan(mark.x + config) ? 0 : config;
    }
    bool has_x = !isnan(mark.x);
    title.x_label = has_x ? NULL : title.x_label;
    size_t name = lq_number_of(&r->names, title.name);
    r->by_name = lq_reach(r->by_name, &r->name_room, name, sizeof *r->by_name);
    lq_figure *figure = has_x || r->error < 0 ? r->figure : &r->plain_means;
    lq_trace *trace = find_trace(r, figure, title, &r->by_name[name][has_x]);
    if (!has_x)
        mark.x = isnan(config) ? (double)trace->count + 1 : config;
    lq_add_mark(trace, mark);
    return NULL;
}

static lq_error take_row(lq_row *row, void *context)
{
    reader *r = context;
    if (row->starts_table)
        LQ_TRY(start_table(r, row));
    if (starts_stretch(r, row))
        start_stretch(r);
    r->run_rows[r->run]++;
    return (r->name < 0 ? take_wide_row : take_long_row)(r, row, r->run);
}

lq_error lq_read_figure(const char *const *paths, bool partial, const char *x_column,
                        lq_figure *figure)
{
    *figure = (lq_figure){0};
    reader r = {.figure = figure, .x_column = x_column};
    lq_error error = lq_read_tables(paths, partial, take_row, &r);
    lq_place_means(&r.plain_means, figure);
    lq_clear_figure(&r.plain_means);
    lq_clear_dictionary(&r.runs);
    free(r.run_rows);
    free(r.wide);
    free(r.model);
    lq_clear_fit_rows(&r.fit);
    lq_clear_dictionary(&r.names);
    lq_clear_dictionary(&r.cells);
    free(r.by_name);
    return error;
}
