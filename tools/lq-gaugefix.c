#include "core/log.h"
#include "core/text.h"
#include "gauge/fix.h"
#include "io/writer.h"
#include "job/filter.h"

#include <inttypes.h>
#include <math.h>

/* By output precision. Rounding the links alone leaves theta near 1e-30 and 1e-14. */
static const double DEFAULT_TOLERANCE[] = {[LQ_DOUBLE] = 1e-14, [LQ_SINGLE] = 1e-11};
static const double LEAST_TOLERANCE[] = {[LQ_DOUBLE] = 1e-26, [LQ_SINGLE] = 1e-11};

typedef struct {
    lq_fix_settings settings;
    int gauge;
    lq_writer *writer;
} job;

static lq_error fix_field(lq_filter *filter, lq_record *record)
{
    const job *fixing = filter->job;
    lq_header *header = &record->header;
    lq_fix_result result;
    double start = lq_seconds();
    LQ_TRY(lq_fix_gauge(&filter->field.links, &fixing->settings, &result));
    double seconds = lq_seconds() - start;
    lq_detail("config %s: %" PRIu64 " iterations (%" PRIu64 " in single precision) in %.4f s, "
              "functional %.10f, theta %.3g",
              lq_header_get(header, "config"), result.iterations, result.single_iterations, seconds,
              result.condition.functional, result.condition.theta);

    lq_links links;
    LQ_TRY(lq_record_make_links(record, filter->field.lattice->extents, filter->command->precision,
                                &links));
    LQ_TRY(lq_su3_field_store(&filter->field.links, &links));
    lq_header_set(header, "gauge", "%s", lq_gauge_names[fixing->gauge]);
    lq_header_set(header, "functional", "%s", lq_real_text(result.condition.functional).text);
    lq_header_set(header, "theta", "%s", lq_real_text(result.condition.theta).text);
    lq_header_set(header, "iterations", "%" PRIu64, result.iterations);
    lq_header_add_history(header, filter->history);
    return lq_writer_put(fixing->writer, record);
}

static lq_error pass_on(lq_filter *filter, lq_record *record)
{
    return lq_writer_put(((job *)filter->job)->writer, record);
}

static lq_error settle(const lq_command *command, job *fixing)
{
    lq_fix_settings *settings = &fixing->settings;
    settings->gauge = fixing->gauge;
    if (!lq_command_given(command, "tolerance"))
        settings->tolerance = DEFAULT_TOLERANCE[command->precision];
    if (settings->tolerance < LEAST_TOLERANCE[command->precision])
        return lq_fail(LQ_USAGE, "--tolerance: %s precision cannot reach below %g",
                       lq_precision_names[command->precision], LEAST_TOLERANCE[command->precision]);
    return NULL;
}

static lq_error run(lq_command *command, void *argument)
{
    job *fixing = argument;
    LQ_TRY(settle(command, fixing));
    LQ_TRY(lq_writer_open(command->output, command->codec, &fixing->writer));
    lq_filter filter = {.command = command,
                        .gpu_volume = LQ_GPU_VOLUME_FOR_SWEEPS,
                        .precision = LQ_DOUBLE,
                        .on_field = fix_field,
                        .on_other = pass_on,
                        .job = fixing};
    lq_error error = lq_run_filter(&filter);
    return lq_writer_close(fixing->writer, error);
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {"overrelax", NULL};
    int method = 0;
    job fixing = {.settings = {.omega = NAN, .max_iterations = 200000}, .gauge = LQ_LANDAU};
    lq_fix_settings *settings = &fixing.settings;
    lq_command command = {
        .name = "lq-gaugefix",
        .summary = "Bring each gauge field to Landau or Coulomb gauge.",
        .operands = "[FILE]...",
        .example = "lq-gaugefix --gauge coulomb conf.200.ildg | lq-measure",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_CODEC | LQ_USES_FIELDS,
        .options =
            (lq_option[]){
                {"gauge", 0, "NAME", "landau or coulomb [landau]", .choice = &fixing.gauge,
                 .choices = lq_gauge_names},
                {"method", 0, "NAME", "overrelax [overrelax]", .choice = &method,
                 .choices = methods},
                {"tolerance", 0, "THETA", "the theta to reach [1e-14; in single precision 1e-11]",
                 .real = &settings->tolerance, .positive = true},
                {"max-iterations", 0, "N", "give up, with status 3, after so many [200000]",
                 .count = &settings->max_iterations},
                {"omega", 0, "OMEGA", "overrelaxation, from 1 to 1.999 [from the extents]",
                 .real = &settings->omega, .min = 1, .max = 1.999},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &fixing);
}
