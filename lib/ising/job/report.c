#include "ising/job/report.h"

#include "core/clash.h"
#include "core/log.h"
#include "core/output.h"
#include "core/text.h"
#include "ising/job/paising.h"
#include "ising/reweight.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A run is trusted with this many times rho_t replicas. */
enum { TRUSTED_MULTIPLE = 100 };

static int column_count(const lq_ising_plan *plan)
{
    return plan->reweight ? ISING_COLUMNS : ISING_REWEIGHTED_E;
}

static bool is_combined(int column)
{
    return column != ISING_BETA && column != ISING_POPULATION && column != ISING_LN_Z_RATIO;
}

static lq_error make_folder(const char *path)
{
    if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
        return lq_fail_errno("cannot make the folder %s", path);
    return NULL;
}

static lq_error open_table(const char *path, const lq_header *header, lq_table *table)
{
    lq_error error = lq_output_open(lq_output_path(path), LQ_TEXT, &table->output);
    for (size_t i = 0; !error && i < header->history_count; i++)
        lq_table_comment(table, header->history[i]);
    return error;
}

static void name_row_columns(const lq_ising_plan *plan, lq_table *table)
{
    lq_table_text(table, "sample");
    lq_table_text(table, "run");
    for (int column = 0; column < column_count(plan); column++)
        lq_table_text(table, lq_ising_column_names[column]);
    lq_table_end_row(table);
}

static void name_combined_columns(const lq_ising_plan *plan, lq_table *table)
{
    lq_table_text(table, "beta");
    for (int column = 0; column < column_count(plan); column++) {
        if (!is_combined(column))
            continue;
        char *error_name = lq_format("%s_error", lq_ising_column_names[column]);
        lq_table_text(table, lq_ising_column_names[column]);
        lq_table_text(table, error_name);
        free(error_name);
    }
    lq_table_header(table,
                    (const char *[]){"q_ratio", "q_ratio_error", "rho_f", "samples", "runs", NULL});
}

/* `name` in the folder if there is one, and otherwise what -o names. The caller frees it. */
static char *table_path(const lq_ising_plan *plan, const char *output, const char *name)
{
    return plan->folder ? lq_format("%s/%s", plan->folder, name)
                        : lq_format("%s", output ? output : "-");
}

/* Either path is NULL if that table is not wanted. */
static lq_error open_tables(lq_ising_report *report, const char *rows, const char *combined,
                            const lq_header *header)
{
    const lq_ising_plan *plan = report->plan;
    const char *outputs[] = {rows, combined, plan->density, plan->save, plan->couplings_out};
    const char *couplings = lq_ising_reads_couplings(plan) ? plan->couplings : NULL;
    LQ_TRY(lq_refuse_clashes(outputs, sizeof outputs / sizeof *outputs,
                             (const char *[]){plan->resume ? plan->resume : couplings, NULL}));
    if (plan->density) {
        LQ_TRY(open_table(plan->density, header, &report->density));
        lq_table_header(&report->density,
                        (const char *[]){"sample", "run", "energy", "ln_g", NULL});
    }
    if (combined) {
        LQ_TRY(open_table(combined, header, &report->combined));
        name_combined_columns(plan, &report->combined);
    }
    if (rows) {
        LQ_TRY(open_table(rows, header, &report->rows));
        name_row_columns(plan, &report->rows);
    }
    return NULL;
}

lq_error lq_ising_report_open(const lq_ising_plan *plan, const char *output,
                              const lq_header *header, lq_ising_report *report)
{
    *report = (lq_ising_report){
        .plan = plan, .combination.sites = plan->shape.sites, .first_weak_beta = INFINITY};
    if (plan->folder)
        LQ_TRY(make_folder(plan->folder));
    char *rows = plan->folder || !plan->combine ? table_path(plan, output, "table.tsv") : NULL;
    char *combined = plan->combine ? table_path(plan, output, "combined.tsv") : NULL;
    lq_error error = open_tables(report, rows, combined, header);
    free(combined);
    free(rows);
    return error;
}

static lq_paising_files files_of(const lq_ising_report *report)
{
    return (lq_paising_files){report->folder, report->run, (int)report->plan->digits};
}

static lq_error finish_sample(lq_ising_report *report)
{
    if (report->run == 0)
        return NULL;
    if (report->folder && !report->found_older_runs && lq_paising_has_results(files_of(report))) {
        lq_warning("%s also holds the files of an earlier job, from run %" PRIu64 " on",
                   report->folder, report->run);
        report->found_older_runs = true;
    }
    report->samples++;
    report->run = 0;
    return report->plan->combine ? lq_ising_finish_sample(&report->combination) : NULL;
}

lq_error lq_ising_report_sample(lq_ising_report *report, const lq_ising_model *model)
{
    const lq_ising_plan *plan = report->plan;
    LQ_TRY(finish_sample(report));
    free(report->sample);
    report->sample = model->couplings ? lq_format("%s", model->sample) : NULL;
    if (!plan->folder)
        return NULL;
    free(report->folder);
    report->folder = lq_format("%s", plan->folder);
    /* How many samples a stream holds shows only at its end. */
    if (plan->resume ? report->sample != NULL : plan->first_sample < plan->last_sample)
        lq_append(&report->folder, "/sample_%s", model->sample);
    return make_folder(report->folder);
}

static void write_row(const lq_ising_report *report, lq_table *table, const double *values,
                      int count)
{
    lq_table_text(table, report->sample);
    lq_table_unsigned(table, report->run);
    for (int i = 0; i < count; i++)
        lq_table_real(table, values[i]);
    lq_table_end_row(table);
}

static lq_error write_new_rows(lq_ising_report *report, const lq_ising_run *run)
{
    if (!report->rows.output)
        return NULL;
    for (; report->rows_written < run->count; report->rows_written++)
        write_row(report, &report->rows, run->rows[report->rows_written].value,
                  column_count(report->plan));
    return lq_output_flush(report->rows.output);
}

lq_error lq_ising_report_rows(lq_ising_report *report, const lq_ising_run *run)
{
    return report->plan->reweight ? NULL : write_new_rows(report, run);
}

lq_error lq_ising_report_energies(const lq_ising_report *report, const lq_ising_run *run,
                                  const lq_ising_population *population)
{
    return report->plan->energies
               ? lq_paising_write_energies(files_of(report), run->count - 1, population)
               : NULL;
}

static lq_error reweight(lq_ising_report *report, lq_ising_run *run,
                         const lq_ising_population *population)
{
    lq_ising_density density;
    LQ_TRY(lq_ising_reweight(run, population, &density));
    for (uint32_t i = 0; report->density.output && i < density.count; i++)
        write_row(report, &report->density,
                  (double[]){density.levels[i].energy, density.levels[i].ln_states}, 2);
    free(density.levels);
    return report->density.output ? lq_output_flush(report->density.output) : NULL;
}

static void judge_run(lq_ising_report *report, const lq_ising_run *run)
{
    bool weak = false;
    for (const lq_ising_row *row = run->rows; row < run->rows + run->count; row++)
        if (row->value[ISING_POPULATION] < TRUSTED_MULTIPLE * row->value[ISING_RHO_T]) {
            weak = true;
            report->worst_rho_t = fmax(report->worst_rho_t, row->value[ISING_RHO_T]);
            report->first_weak_beta = fmin(report->first_weak_beta, row->value[ISING_BETA]);
        }
    report->runs++;
    report->weak_runs += weak;
}

lq_error lq_ising_report_run(lq_ising_report *report, lq_ising_run *run,
                             const lq_ising_population *population)
{
    const lq_ising_plan *plan = report->plan;
    if (plan->reweight || plan->density)
        LQ_TRY(reweight(report, run, population));
    LQ_TRY(write_new_rows(report, run));
    if (plan->folder)
        LQ_TRY(lq_paising_write_results(files_of(report), run, plan->reweight));
    if (plan->combine)
        LQ_TRY(lq_ising_add_run(&report->combination, run));
    judge_run(report, run);
    report->run++;
    report->rows_written = 0;
    return NULL;
}

static void write_combined_row(lq_ising_report *report, const lq_ising_combined *result)
{
    lq_table *table = &report->combined;
    lq_table_real(table, result->mean.value[ISING_BETA]);
    for (int column = 0; column < column_count(report->plan); column++)
        if (is_combined(column)) {
            lq_table_real(table, result->mean.value[column]);
            lq_table_real(table, result->error.value[column]);
        }
    lq_table_real(table, result->q_ratio);
    lq_table_real(table, result->q_ratio_error);
    lq_table_real(table, (double)report->plan->replicas * result->free_energy_variance);
    lq_table_unsigned(table, report->samples);
    lq_table_unsigned(table, report->runs);
    lq_table_end_row(table);
}

static void write_combined(lq_ising_report *report)
{
    bool warned = false;
    for (uint32_t i = 0; i < report->combination.temperatures; i++) {
        lq_ising_combined result = lq_ising_combine(&report->combination, i);
        write_combined_row(report, &result);
        if (result.free_energy_variance > 1 && !warned)
            lq_warning(
                "from beta = %g a few runs outweigh the others, as the variance of beta F is "
                "above 1: do not trust the errors there, and raise -R",
                result.mean.value[ISING_BETA]);
        warned |= result.free_energy_variance > 1;
    }
}

lq_error lq_ising_report_close(lq_ising_report *report, lq_error error)
{
    error = error ? error : finish_sample(report);
    if (!error && report->weak_runs)
        lq_warning("the population is too small to trust from beta = %g, in %" PRIu64 " of %" PRIu64
                   " runs: rho_t reaches %.3g, and -R should be at least %d times that",
                   report->first_weak_beta, report->weak_runs, report->runs, report->worst_rho_t,
                   TRUSTED_MULTIPLE);
    if (!error && report->combined.output)
        write_combined(report);
    lq_table *tables[] = {&report->density, &report->combined, &report->rows};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        if (tables[i]->output)
            error = lq_table_close(tables[i], error);
    lq_ising_combination_free(&report->combination);
    free(report->sample);
    free(report->folder);
    return error;
}
