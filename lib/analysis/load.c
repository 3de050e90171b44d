#include "analysis/load.h"

#include "analysis/columns.h"
#include "analysis/draft.h"
#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *text;
    uint32_t line;
    bool is_word;
} first_seen;

typedef struct {
    lq_draft draft;
    size_t table;        /* the one that `observables` is for, counted from 1 */
    size_t *observables; /* of each column of values in a wide table */
    int64_t *chain_rows;
    size_t chain_room, constant_room;
    lq_dictionary constant_names;
    first_seen *constants;
} growing_ensemble;

/* Where a table starts, in the count of lines through all the input and in its own file. */
typedef struct {
    uint64_t counted, line;
    char *file;
} origin;

typedef struct {
    const lq_load_options *options;
    lq_dataset *dataset;
    lq_columns columns;
    double *values; /* of the present row */
    origin *tables;
    size_t table_count, table_room;
    uint64_t line;
    lq_dictionary names;
    growing_ensemble *ensembles;
    size_t ensemble_room;
    growing_ensemble *ensemble; /* of the last row */
    uint32_t chain;
    bool has_annealing, has_results;
} loader;

static char *describe_line(const loader *l, uint32_t counted)
{
    const origin *table = &l->tables[l->table_count - 1];
    while (table->counted > counted)
        table--;
    return lq_format("%s: line %" PRIu64, table->file, table->line + counted - table->counted);
}

static void keep_history(const lq_row *row, lq_dataset *dataset)
{
    size_t room = 0;
    for (char *const *comment = row->comments; *comment; comment++) {
        if (strncmp(*comment, "lq-", 3) != 0)
            continue;
        dataset->history =
            lq_reach(dataset->history, &room, dataset->history_lines, sizeof(char *));
        dataset->history[dataset->history_lines++] = lq_format("%s", *comment);
    }
}

static lq_error start_table(loader *l, const lq_row *row)
{
    if (l->table_count == 0)
        keep_history(row, l->dataset);
    l->tables = lq_reach(l->tables, &l->table_room, l->table_count, sizeof *l->tables);
    l->tables[l->table_count++] = (origin){l->line + 1, row->line, lq_format("%s", row->file)};
    bool results = l->options->take_result && lq_may_hold_results(row);
    if (l->table_count > 1 && results != l->has_results)
        return lq_fail(LQ_FAILURE, "measurements cannot be read together with results with errors");
    l->has_results = results;
    if (results)
        return NULL;
    lq_clear_columns(&l->columns);
    LQ_TRY(lq_assign_columns(row, l->options, &l->columns));
    l->values = lq_resize(l->values, l->columns.values.count * sizeof *l->values);
    l->has_annealing |= l->columns.model != NULL;
    return NULL;
}

/* 6.0, 6 and 6,0 name one ensemble. */
static lq_error append_key(lq_row *row, size_t column, char **name)
{
    double number = NAN;
    if (!lq_row_holds_word(row, column))
        LQ_TRY(lq_row_number(row, column, &number));
    lq_append(name, "%s%s=%s", **name ? "," : "", row->names[column],
              fabs(number) < 1e15 ? lq_real_text(number).text : row->cells[column].text);
    return NULL;
}

static lq_error find_ensemble(loader *l, lq_row *row)
{
    const lq_columns *c = &l->columns;
    const char *name = c->model && *c->model  ? c->model
                       : l->options->ensemble ? l->options->ensemble
                                              : "";
    if (c->ensemble >= 0 && strcmp(row->cells[c->ensemble].text, "NA") != 0)
        name = row->cells[c->ensemble].text;
    char *full = c->keys.count > 0 ? lq_format("%s", name) : NULL;
    lq_error error = NULL;
    for (size_t i = 0; i < c->keys.count && !error; i++)
        if (!c->model ||
            strcmp(row->cells[c->keys.places[i]].text, "NA") != 0) /* a ferromagnet has no sample */
            error = append_key(row, c->keys.places[i], &full);
    size_t number = lq_number_of(&l->names, full ? full : name);
    free(full);
    l->ensembles = lq_reach(l->ensembles, &l->ensemble_room, number, sizeof *l->ensembles);
    l->ensemble = &l->ensembles[number];
    return error;
}

static lq_error check_constant(const loader *l, const lq_row *row, size_t column)
{
    growing_ensemble *e = l->ensemble;
    const char *name = row->names[column], *text = row->cells[column].text;
    size_t number = lq_number_of(&e->constant_names, name);
    e->constants = lq_reach(e->constants, &e->constant_room, number, sizeof *e->constants);
    first_seen *first = &e->constants[number];
    if (!first->text)
        *first =
            (first_seen){lq_format("%s", text), (uint32_t)l->line, lq_row_holds_word(row, column)};
    if (strcmp(first->text, text) == 0)
        return NULL;
    char *place = describe_line(l, first->line);
    lq_error error =
        first->is_word && *text && !lq_row_holds_word(row, column)
            ? lq_fail(LQ_FAILURE, "%s holds numbers, but '%.40s' in %s is not one", name,
                      first->text, place)
            : lq_fail(LQ_FAILURE,
                      "%s is '%.40s' here but '%.40s' in %s; --by '%s' keeps such rows "
                      "apart, --ignore '%s' leaves the column out",
                      name, text, first->text, place, name, name);
    free(place);
    return error;
}

static uint32_t find_chain(const loader *l, const lq_row *row, growing_ensemble *e)
{
    const lq_columns *c = &l->columns;
    const char *name = c->chain >= 0 ? row->cells[c->chain].text : "";
    char *run = !c->runs   ? NULL
                : *c->runs ? lq_format("%s of %s", name, c->runs)
                           : lq_format("%s of table %zu", name, l->table_count);
    size_t number = lq_number_of(&e->draft.chains, run ? run : name);
    free(run);
    e->chain_rows = lq_reach(e->chain_rows, &e->chain_room, number, sizeof *e->chain_rows);
    return (uint32_t)number;
}

/* Without a column for them, configurations are numbered as they come. */
static lq_error add_row(const loader *l, lq_row *row, growing_ensemble *e, size_t observable)
{
    const lq_columns *c = &l->columns;
    lq_stamp stamp = {0, l->chain, (uint32_t)l->line};
    if (c->config >= 0) {
        double config;
        LQ_TRY(lq_row_number(row, (size_t)c->config, &config));
        if (!(fabs(config) < 1e15) || config != floor(config))
            return lq_fail(LQ_FAILURE, "config: '%.40s' is not a whole number of at most 15 digits",
                           row->cells[c->config].text);
        stamp.config = (int64_t)config;
    } else if (c->observable >= 0) {
        stamp.config = (int64_t)e->draft.observables[observable].observable.series.count;
    } else if (!c->runs) {
        stamp.config = e->chain_rows[stamp.chain]++;
    }
    return lq_draft_add_row(&e->draft, stamp);
}

static lq_error find_observables(const loader *l, lq_row *row, growing_ensemble *e)
{
    const lq_columns *c = &l->columns;
    bool fixed = c->observable < 0 && c->x < 0;
    if (e->table != l->table_count)
        e->observables = lq_resize(e->observables, c->values.count * sizeof *e->observables);
    else if (fixed)
        return NULL;
    e->table = l->table_count;
    double x = NAN;
    if (c->x >= 0)
        LQ_TRY(lq_row_number(row, (size_t)c->x, &x));
    for (size_t i = 0; i < c->values.count; i++) {
        const char *name =
            c->observable >= 0 ? row->cells[c->observable].text : row->names[c->values.places[i]];
        if (!*name)
            return lq_fail(LQ_FAILURE, "the observable has no name");
        e->observables[i] = lq_draft_observable_at(&e->draft, name, x, fixed && row->named);
    }
    return NULL;
}

static lq_error take_row(lq_row *row, void *context)
{
    loader *l = context;
    const lq_columns *c = &l->columns;
    if (row->starts_table)
        LQ_TRY(start_table(l, row));
    if (l->has_results)
        return l->options->take_result(row, l->options->results);
    const origin *table = &l->tables[l->table_count - 1];
    l->line = table->counted + row->line - table->line;
    if (l->line >= UINT32_MAX)
        return lq_fail(LQ_FAILURE, "the input is longer than the limit of 2^32 lines");
    bool may_change = row->starts_table || c->ensemble >= 0 || c->keys.count > 0;
    if (may_change)
        LQ_TRY(find_ensemble(l, row));
    growing_ensemble *e = l->ensemble;
    if (may_change || c->chain >= 0)
        l->chain = find_chain(l, row, e);
    for (size_t i = 0; i < c->constants.count; i++)
        LQ_TRY(check_constant(l, row, c->constants.places[i]));
    LQ_TRY(find_observables(l, row, e));
    LQ_TRY(add_row(l, row, e, e->observables[0]));
    LQ_TRY(lq_row_numbers(row, c->values.places, c->values.count, l->values));
    return lq_draft_add_values(&e->draft, e->observables, l->values, c->values.count);
}

static lq_error refuse_repeat(const loader *l, const lq_repeat *repeat)
{
    char *first = describe_line(l, repeat->first.line);
    char *second = describe_line(l, repeat->second.line);
    lq_error error =
        l->has_annealing
            ? lq_fail(LQ_FAILURE, "%s: this step of this run is also in %s", second, first)
            : lq_fail(LQ_FAILURE,
                      "%s: %s of config %" PRId64 " is repeated from %s; separate runs need a "
                      "column 'chain', and the points of a curve 'x' and 'value'",
                      second, repeat->observable, repeat->second.config, first);
    free(first);
    free(second);
    return error;
}

static lq_error finish_ensemble(const loader *l, lq_draft *draft, lq_ensemble *ensemble)
{
    for (size_t i = 0; i < draft->keys.count; i++)
        if (draft->observables[i].observable.numbered)
            LQ_TRY(lq_refuse_parameter(&draft->observables[i].observable));
    lq_repeat repeat;
    if (!lq_finish_draft(draft, l->options->drop, ensemble, &repeat))
        return refuse_repeat(l, &repeat);
    const char *name = ensemble->name ? ensemble->name : "the table";
    if (ensemble->sample_count == 0)
        return lq_fail(LQ_FAILURE, "--drop %" PRIu64 " leaves nothing of %s", l->options->drop,
                       name);
    if (ensemble->observable_count == 0)
        return lq_fail(LQ_FAILURE, "every value of %s is missing", name);
    lq_clear_draft(draft);
    return NULL;
}

static lq_error finish(const loader *l)
{
    if (l->names.count == 0)
        return lq_fail(LQ_FAILURE, "the table has no rows");
    lq_dataset *dataset = l->dataset;
    dataset->ensembles = lq_new(l->names.count * sizeof *dataset->ensembles);
    for (size_t i = 0; i < l->names.count; i++) {
        lq_ensemble *ensemble = &dataset->ensembles[dataset->count++];
        ensemble->name = *l->names.texts[i] ? lq_format("%s", l->names.texts[i]) : NULL;
        LQ_TRY(finish_ensemble(l, &l->ensembles[i].draft, ensemble));
    }
    if (l->has_annealing)
        lq_notice("these are plain means over runs, at x = beta; lq-pa-ising --combine weights "
                  "runs by their free energy and averages over samples");
    return NULL;
}

static void clear_loader(loader *l)
{
    for (size_t i = 0; i < l->names.count; i++) {
        growing_ensemble *e = &l->ensembles[i];
        for (size_t j = 0; j < e->constant_names.count; j++)
            free(e->constants[j].text);
        free(e->constants);
        free(e->chain_rows);
        free(e->observables);
        lq_clear_dictionary(&e->constant_names);
        lq_clear_draft(&e->draft);
    }
    for (size_t i = 0; i < l->table_count; i++)
        free(l->tables[i].file);
    free(l->values);
    free(l->tables);
    free(l->ensembles);
    lq_clear_dictionary(&l->names);
    lq_clear_columns(&l->columns);
}

lq_error lq_load_dataset(const char *const *paths, const lq_load_options *options,
                         lq_dataset *dataset)
{
    *dataset = (lq_dataset){0};
    loader l = {.options = options, .dataset = dataset};
    lq_error error = lq_read_tables(paths, options->partial, take_row, &l);
    error = error || l.has_results ? error : finish(&l);
    clear_loader(&l);
    return error;
}

void lq_clear_dataset(lq_dataset *dataset)
{
    for (size_t i = 0; i < dataset->count; i++)
        lq_clear_ensemble(&dataset->ensembles[i]);
    free(dataset->ensembles);
    for (size_t i = 0; i < dataset->history_lines; i++)
        free(dataset->history[i]);
    free(dataset->history);
    *dataset = (lq_dataset){0};
}
