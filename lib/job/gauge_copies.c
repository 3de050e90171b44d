#include "job/gauge_copies.h"

#include "core/clash.h"
#include "core/log.h"
#include "core/random.h"
#include "core/text.h"
#include "gauge/transform.h"
#include "io/writer.h"
#include "job/filter.h"
#include "job/rows.h"
#include "job/snapshot.h"
#include "job/transformation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Functionals closer than this belong to one maximum, and the earlier copy stays the best. */
static const double SAME_FUNCTIONAL = 1e-12;

typedef struct {
    lq_record field, transformation;
} gauge_copy;

typedef struct {
    const lq_copy_plan *plan;
    lq_filter filter;
    lq_fixer fixer;
    lq_writer *fields, *transformations;
    lq_table log;

    /* The field in hand. */
    const lq_record *source;
    uint64_t checksum, copy, written;
    int sector[LQ_DIRECTIONS];
    lq_fix_result result;
    gauge_copy kept;
    bool kept_g_in_fixer; /* and not yet in its record, which few runs need */
} job;

static lq_error log_sweep(void *context, uint64_t sweep, double temperature,
                          const lq_gauge_condition *condition)
{
    job *fixing = context;
    lq_table *log = &fixing->log;
    lq_table_text(log, lq_header_get(&fixing->source->header, "chain"));
    lq_table_text(log, lq_header_get(&fixing->source->header, "config"));
    lq_table_unsigned(log, fixing->copy);
    lq_table_unsigned(log, sweep);
    lq_table_real(log, temperature);
    lq_table_real(log, condition->functional);
    lq_table_real(log, condition->theta);
    lq_table_real(log, condition->local_theta);
    lq_table_end_row(log);
    return lq_output_flush(log->output);
}

/* The result needs its room only after the search, which may take hours; on a GPU, in transit. */
static lq_error check_memory(const job *fixing)
{
    const lq_lattice *lattice = fixing->filter.field.lattice;
    size_t result =
        lq_lattice_size(lattice, fixing->filter.command->precision, 12 * LQ_DIRECTIONS) +
        lq_lattice_size(lattice, LQ_DOUBLE, 12);
    size_t size = lq_fixer_size(lattice, &fixing->plan->settings) + result;
    return lq_device_check_memory(lattice->device, (double)size, "gauge fixing");
}

static lq_error prepare(job *fixing)
{
    static const char *const columns[] = {"chain", "config",      "copy",
                                          "sweep", "temperature", "functional",
                                          "theta", "theta_max",   NULL};
    lq_fix_settings settings = fixing->plan->settings;
    if (fixing->log.output) {
        settings.watcher.report = log_sweep;
        settings.watcher.context = fixing;
    }
    if (fixing->log.output && fixing->filter.fields_before == 0)
        lq_start_table(&fixing->log, &fixing->source->header, fixing->filter.history, columns);
    if (fixing->fixer.g.data)
        return NULL;
    LQ_TRY(check_memory(fixing));
    return lq_fixer_create(fixing->filter.field.lattice, &settings, &fixing->fixer);
}

/* Copy 1 starts from the field as it came, and each later one from a random gauge. */
static lq_error find_copy(job *fixing)
{
    lq_su3_field *links = &fixing->filter.field.links;
    lq_links source;
    LQ_TRY(lq_record_links(fixing->source, &source));
    if (fixing->copy > 1)
        LQ_TRY(lq_su3_field_load(links, &source, true));
    uint64_t digits = fixing->plan->flips ? fixing->copy - 1 : 0;
    for (int mu = 0; mu < lq_gauge_directions(fixing->plan->settings.gauge); mu++, digits /= 3)
        fixing->sector[mu] = (int)(digits % 3);
    LQ_TRY(lq_flip_centre(links, fixing->sector));

    uint64_t key = lq_key_for("lq-gaugefix %" PRIu64 " %" PRIu64 " %" PRIu64,
                              fixing->filter.command->seed, fixing->checksum, fixing->copy);
    lq_fix_result *result = &fixing->result;
    double start = lq_seconds();
    lq_error error = lq_fix_gauge(&fixing->fixer, links, fixing->copy > 1, key, result);
    LQ_TRY(fixing->plan->copies > 1 ? lq_error_at(error, "copy %" PRIu64, fixing->copy) : error);
    lq_detail("config %s, copy %" PRIu64 ": %" PRIu64 " iterations (%" PRIu64
              " in single precision, %" PRIu64 " stalls) in %.4f s, functional %.10f, theta %.3g",
              lq_header_get(&fixing->source->header, "config"), fixing->copy, result->iterations,
              result->single_iterations, result->stalls, lq_seconds() - start,
              result->condition.functional, result->condition.theta);
    return NULL;
}

/* Fixing a fixed field once more, to a tighter tolerance, leaves it at the maximum it was at. */
static bool keeps_its_maximum(const job *fixing)
{
    const lq_fix_settings *settings = &fixing->plan->settings;
    return settings->annealing.steps == 0 && fixing->plan->copies == 1 &&
           lq_header_is(&fixing->source->header, "gauge", lq_gauge_names[settings->gauge]);
}

static void describe_copy(const job *fixing, const char *name, lq_header *header)
{
    const lq_copy_plan *plan = fixing->plan;
    const char *earlier_name = lq_header_get(&fixing->source->header, "copy");
    lq_header_copy(header, &fixing->source->header);
    if (!keeps_its_maximum(fixing))
        lq_forget_gauge(header);
    lq_header_set(header, "gauge", "%s", lq_gauge_names[plan->settings.gauge]);
    if (plan->settings.annealing.steps > 0)
        lq_header_set(header, "anneal", "%" PRIu64, plan->settings.annealing.steps);
    if (plan->copies > 1)
        lq_header_set(header, "copies", "%" PRIu64, plan->copies);
    if (plan->flips)
        lq_header_set(header, "flips", "yes");
    if (plan->keep != LQ_KEEP_BEST)
        lq_header_set(header, "copy", "%s%s%s", earlier_name ? earlier_name : "",
                      earlier_name ? "." : "", name);
    lq_header_set(header, "functional", "%s",
                  lq_real_text(fixing->result.condition.functional).text);
    lq_header_set(header, "theta", "%s", lq_real_text(fixing->result.condition.theta).text);
    lq_header_set(header, "iterations", "%" PRIu64, fixing->result.iterations);
    lq_header_add_history(header, fixing->filter.history);
}

static lq_error keep_copy(job *fixing, const char *name)
{
    gauge_copy *kept = &fixing->kept;
    describe_copy(fixing, name, &kept->field.header);
    LQ_TRY(lq_record_store_links(&fixing->filter.field.links, fixing->filter.command->precision,
                                 &kept->field));
    lq_describe_transformation(fixing->sector, (lq_original){fixing->source, fixing->checksum},
                               &kept->field.header, &kept->transformation.header);
    fixing->kept_g_in_fixer = true;
    return NULL;
}

static lq_error fetch_kept_g(job *fixing)
{
    if (!fixing->kept_g_in_fixer)
        return NULL;
    fixing->kept_g_in_fixer = false;
    return lq_store_transformation(&fixing->fixer.g, &fixing->kept.transformation);
}

static lq_error write_kept(job *fixing)
{
    fixing->written++;
    LQ_TRY(lq_writer_put(fixing->fields, &fixing->kept.field));
    if (!fixing->transformations)
        return NULL;
    LQ_TRY(fetch_kept_g(fixing));
    /* The writer takes what it is given, and spinors may still need the transformation. */
    const lq_record *kept = &fixing->kept.transformation;
    lq_record twin = {0};
    lq_header_copy(&twin.header, &kept->header);
    lq_error error = lq_record_resize(&twin, kept->size);
    if (!error) {
        memcpy(twin.payload, kept->payload, kept->size);
        error = lq_writer_put(fixing->transformations, &twin);
    }
    lq_record_free(&twin);
    return error;
}

static lq_error write_copy_now(job *fixing)
{
    char *number = lq_format("%" PRIu64, fixing->copy);
    lq_error error = keep_copy(fixing, fixing->plan->keep == LQ_KEEP_ALL ? number : "first");
    free(number);
    return error ? error : write_kept(fixing);
}

static lq_error fix_field(lq_filter *filter, lq_record *record)
{
    job *fixing = filter->job;
    lq_keep keep = fixing->plan->keep;
    fixing->source = record;
    fixing->checksum = lq_record_checksum(record);
    fixing->written = 0;
    LQ_TRY(prepare(fixing));
    double best = -1;
    for (fixing->copy = 1; fixing->copy <= fixing->plan->copies; fixing->copy++) {
        if (fixing->copy > 1 && (keep == LQ_KEEP_BEST || fixing->transformations))
            LQ_TRY(fetch_kept_g(fixing));
        fixing->kept_g_in_fixer = false;
        LQ_TRY(find_copy(fixing));
        if (keep == LQ_KEEP_ALL || (keep == LQ_KEEP_FIRST_AND_BEST && fixing->copy == 1))
            LQ_TRY(write_copy_now(fixing));
        if (keep != LQ_KEEP_ALL && fixing->result.condition.functional > best + SAME_FUNCTIONAL) {
            best = fixing->result.condition.functional;
            LQ_TRY(keep_copy(fixing, "best"));
        }
    }
    return keep == LQ_KEEP_ALL ? NULL : write_kept(fixing);
}

static lq_error pass_on(lq_filter *filter, lq_record *record)
{
    job *fixing = filter->job;
    if (lq_record_is(record, "spinor"))
        LQ_TRY(fetch_kept_g(fixing));
    LQ_TRY(lq_transform_follower(&fixing->kept.transformation, fixing->written, filter->history,
                                 record));
    return lq_writer_put(fixing->fields, record);
}

static void release(lq_filter *filter)
{
    lq_fixer_free(&((job *)filter->job)->fixer);
}

static lq_error open_outputs(const lq_command *command, job *fixing)
{
    const lq_copy_plan *plan = fixing->plan;
    const char *outputs[] = {command->output ? command->output : "-", plan->transform_out,
                             plan->log};
    LQ_TRY(lq_refuse_clashes(outputs, 3, command->inputs));
    LQ_TRY(lq_writer_open(command->output, command->codec, &fixing->fields));
    if (plan->transform_out)
        LQ_TRY(lq_writer_open(lq_output_path(plan->transform_out), command->codec,
                              &fixing->transformations));
    return plan->log ? lq_output_open(lq_output_path(plan->log), LQ_TEXT, &fixing->log.output)
                     : NULL;
}

lq_error lq_fix_stream(lq_command *command, const lq_copy_plan *plan)
{
    job fixing = {plan, .filter = {command, LQ_GPU_VOLUME_FOR_SWEEPS, LQ_DOUBLE, fix_field, pass_on,
                                   release, .job = &fixing}};
    lq_error error = open_outputs(command, &fixing);
    error = error ? error : lq_run_filter(&fixing.filter);
    lq_record_free(&fixing.kept.field);
    lq_record_free(&fixing.kept.transformation);

    /* No output gets its name until the others have been written. */
    error = error ? error : lq_writer_flush(fixing.fields);
    error = error || !fixing.transformations ? error : lq_writer_flush(fixing.transformations);

    /* The log of a run that did not converge is the one most worth reading. */
    bool keep_log = error && error->status == LQ_UNCONVERGED;
    error = keep_log ? lq_first_error(error, lq_output_close(fixing.log.output, NULL))
                     : lq_table_close(&fixing.log, error);
    error = lq_writer_close(fixing.transformations, error);
    return lq_writer_close(fixing.fields, error);
}
