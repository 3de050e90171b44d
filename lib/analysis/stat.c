#include "analysis/stat.h"

#include "core/memory.h"
#include "core/text.h"
#include "table/sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static lq_error analyse(lq_results *results, lq_betas betas)
{
    lq_pool pool = {.ensemble = results->ensemble};
    lq_catalog catalog;
    lq_error error = lq_follow_recipe(results->recipe, &pool, NULL, &catalog);
    for (const lq_curve *c = catalog.curves; !error && c < catalog.curves + catalog.count; c++)
        for (const lq_point *point = c->points; point < c->points + c->count; point++)
            lq_add_result(results, c->name, point->x, point->quantity);
    if (!error && betas.count > 0)
        error = lq_error_at(lq_add_reweighted(results, &catalog, betas), "--reweight");
    lq_clear_catalog(&catalog);
    lq_pool_release(&pool, 0);
    return lq_error_in(results->recipe, results->ensemble, error);
}

/* The unit of tau_int and window, or NULL if it goes without saying. */
static char *describe_unit(const lq_results *results, size_t count)
{
    int64_t least = INT64_MAX, most = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < results[i].count; j++) {
            int64_t stride = results[i].rows[j].estimate.stride;
            least = stride && stride < least ? stride : least;
            most = stride > most ? stride : most;
        }
    if (most == 1)
        return NULL;
    if (least == most)
        return lq_format("tau_int and window count steps of %" PRId64 " in config", most);
    return lq_format("tau_int and window count each observable's own steps in config, of %" PRId64
                     " to %" PRId64,
                     least, most);
}

static void write_rows(const lq_results *results, lq_table *table)
{
    for (const lq_result *row = results->rows; row < results->rows + results->count; row++) {
        const lq_estimate *e = &row->estimate;
        lq_table_text(table, results->ensemble->name);
        lq_table_text(table, row->name);
        const double cells[] = {row->x,           e->value,  e->error,       e->tau_int,
                                e->tau_int_error, e->window, (double)e->rows};
        for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
            lq_table_real(table, cells[i]);
        lq_table_end_row(table);
    }
}

static char *plain_number(double value)
{
    return isnan(value) ? lq_format("%s", "") : lq_format("%.10g", value);
}

static void show_rows(const lq_results *results, FILE *file)
{
    static const char *const header[] = {"observable", "x", "mean", "tau_int", "window", "n"};
    lq_sheet sheet = {.columns = sizeof header / sizeof *header};
    for (size_t i = 0; i < sheet.columns; i++)
        lq_sheet_add(&sheet, lq_format("%s", header[i]));
    for (const lq_result *row = results->rows; row < results->rows + results->count; row++) {
        const lq_estimate *e = &row->estimate;
        lq_sheet_add(&sheet, lq_format("%s", row->name));
        lq_sheet_add(&sheet, plain_number(row->x));
        lq_sheet_add(&sheet, lq_with_error(e->value, e->error));
        lq_sheet_add(&sheet, lq_with_error(e->tau_int, e->tau_int_error));
        lq_sheet_add(&sheet, plain_number(e->window));
        lq_sheet_add(&sheet, plain_number((double)e->rows));
    }
    lq_sheet_print(&sheet, results->ensemble->name, file);
}

static lq_error write_all(const lq_results *results, const lq_command *command, lq_table *table)
{
    size_t count = results->recipe->data.count;
    char *unit = describe_unit(results, count);
    FILE *file = table->output->file;
    if (isatty(fileno(file))) {
        for (size_t i = 0; i < count; i++) {
            fputs(i > 0 ? "\n" : "", file);
            show_rows(&results[i], file);
        }
        fprintf(file, "%s%s", unit ? unit : "", unit ? "\n" : "");
    } else {
        lq_write_history(table, results->recipe, command);
        if (unit)
            lq_table_comment(table, unit);
        lq_table_header(table,
                        (const char *const[]){"ensemble", "observable", "x", "mean", "error",
                                              "tau_int", "tau_int_error", "window", "n", NULL});
        for (size_t i = 0; i < count; i++)
            write_rows(&results[i], table);
    }
    free(unit);
    return lq_output_flush(table->output);
}

lq_error lq_write_statistics(const lq_recipe *recipe, lq_betas betas, const lq_command *command,
                             lq_table *table)
{
    size_t count = recipe->data.count;
    lq_results *results = lq_new(count * sizeof *results);
    lq_error error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        results[i] = (lq_results){.recipe = recipe, .ensemble = &recipe->data.ensembles[i]};
        error = analyse(&results[i], betas);
    }
    error = error ? error : write_all(results, command, table);
    for (size_t i = 0; i < count; i++) {
        if (!error)
            lq_warn_of_doubts(&results[i]);
        lq_clear_results(&results[i]);
    }
    free(results);
    return error;
}
