#include "analysis/fit_report.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "table/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define POOR_FIT 1e-3

static void warn(const lq_fit_outcome *out)
{
    lq_results fitted = out->points;
    fitted.rows += out->first;
    fitted.count = out->count;
    const char *name = fitted.rows->name;
    lq_warn_of_doubts(&fitted);
    lq_warn_of_doubts(&out->parameters);
    if (out->fit.modes_cut > 0)
        lq_notice("%s: --svd-cut leaves out %zu of %zu modes", name, out->fit.modes_cut,
                  out->count);
    if (out->fit.widening > 1)
        lq_warn_in(
            &fitted,
            "%s: %.0f independent rows are few for the correlations of %zu points; the errors are "
            "widened %.2f times for that",
            name, out->fit.independent_rows, out->count, out->fit.widening);
    if (out->fit.p_value < POOR_FIT)
        lq_warn_in(&fitted, "%s: the model does not describe the points (p = %.1e)", name,
                   out->fit.p_value);
}

static void show(const char *model, const lq_fit_outcome *out, FILE *file)
{
    const lq_result *fitted = out->points.rows + out->first;
    const char *ensemble = out->points.ensemble->name;
    char *title =
        lq_format("%s%s%s = %s for %g <= x <= %g", ensemble ? ensemble : "", ensemble ? ": " : "",
                  fitted->name, model, fitted->x, fitted[out->count - 1].x);
    if (out->x_name && strcmp(out->x_name, "x") != 0)
        lq_append(&title, ", where x is %s", out->x_name);
    lq_sheet sheet = {.columns = 2};
    lq_sheet_add(&sheet, lq_format("parameter"));
    lq_sheet_add(&sheet, lq_format("value"));
    for (size_t i = 0; i < out->parameters.count; i++) {
        const lq_result *row = &out->parameters.rows[i];
        lq_sheet_add(&sheet, lq_format("%s", row->name));
        lq_sheet_add(&sheet, lq_with_error(row->estimate.value, row->estimate.error));
    }
    for (size_t i = 0; lq_fit_figure_names[i]; i++) {
        double value = lq_fit_figure(&out->fit, i);
        lq_sheet_add(&sheet, lq_format("%s", lq_fit_figure_names[i]));
        lq_sheet_add(&sheet, isnan(value) ? lq_format("NA") : lq_format("%.3g", value));
    }
    lq_sheet_print(&sheet, title, file);
    free(title);
}

static void write_comment(lq_table *table, char *text)
{
    lq_table_comment(table, text);
    free(text);
}

/* What lq-plot needs to draw the fit. */
static void describe(const lq_fit_outcome *out, lq_table *table)
{
    const lq_result *rows = out->points.rows;
    const char *ensemble = out->points.ensemble->name ? out->points.ensemble->name : "NA";
    write_comment(table, lq_format("observable of %s: %s", ensemble, rows->name));
    write_comment(table,
                  lq_format("range and period of %s: %.15g %.15g %.15g", ensemble,
                            rows[out->first].x, rows[out->first + out->count - 1].x, out->period));
    if (out->x_name)
        write_comment(table, lq_format("x of %s: %s", ensemble, out->x_name));
    char *points;
    size_t size;
    FILE *text = lq_allocated(open_memstream(&points, &size));
    fprintf(text, "points of %s:", ensemble);
    for (const lq_result *row = rows; row < rows + out->points.count; row++)
        if (!isnan(row->x + row->estimate.value + row->estimate.error))
            fprintf(text, " %.15g %.15g %.3g;", row->x, row->estimate.value, row->estimate.error);
    points = lq_allocated(fclose(text) == 0 ? points : NULL);
    write_comment(table, points);
}

static void write_row(lq_table *table, const lq_fit_outcome *out, const char *name, double value,
                      double error)
{
    lq_table_text(table, out->points.ensemble->name);
    lq_table_text(table, name);
    lq_table_real(table, value);
    lq_table_real(table, error);
    lq_table_end_row(table);
}

static void write_table(const char *model, const lq_fit_outcome *outcomes, size_t count,
                        lq_table *table)
{
    write_comment(table, lq_format("model: %s", model));
    for (size_t i = 0; i < count; i++)
        describe(&outcomes[i], table);
    lq_table_header(table, (const char *const[]){"ensemble", "parameter", "value", "error", NULL});
    for (const lq_fit_outcome *out = outcomes; out < outcomes + count; out++) {
        for (size_t i = 0; i < out->parameters.count; i++) {
            const lq_result *row = &out->parameters.rows[i];
            write_row(table, out, row->name, row->estimate.value, row->estimate.error);
        }
        for (size_t i = 0; lq_fit_figure_names[i]; i++)
            write_row(table, out, lq_fit_figure_names[i], lq_fit_figure(&out->fit, i), NAN);
    }
}

lq_error lq_report_fits(const lq_fit_outcome *outcomes, size_t count, const char *model,
                        const lq_command *command, lq_table *table)
{
    FILE *file = table->output->file;
    if (isatty(fileno(file))) {
        for (size_t i = 0; i < count; i++) {
            fputs(i > 0 ? "\n" : "", file);
            show(model, &outcomes[i], file);
        }
    } else {
        lq_write_history(table, outcomes->points.recipe, command);
        write_table(model, outcomes, count, table);
    }
    LQ_TRY(lq_output_flush(table->output));
    for (size_t i = 0; i < count; i++)
        warn(&outcomes[i]);
    return NULL;
}
