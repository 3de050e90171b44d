#include "core/text.h"
#include "job/filter.h"
#include "job/measure.h"

typedef struct {
    const char **names;
    lq_measurement_list list;
    lq_table table;
} job;

static lq_error measure_field(lq_filter *filter, lq_record *record)
{
    job *measuring = filter->job;
    if (filter->fields_before == 0)
        lq_start_measurement_table(&measuring->table, &record->header, filter->history);
    return lq_measure(&measuring->list, &filter->field.links, &record->header, &measuring->table);
}

static lq_error run(lq_command *command, void *argument)
{
    job *measuring = argument;
    if (!measuring->names)
        LQ_TRY(lq_option_parse(&command->options[0], "plaquette,link_trace,polyakov,theta"));
    for (const char **names = measuring->names; names && *names; names++)
        LQ_TRY(lq_error_at(lq_add_measurements(&measuring->list, *names), "--measure"));
    LQ_TRY(lq_output_open(command->output, LQ_TEXT, &measuring->table.output));
    lq_filter filter = {.command = command,
                        .gpu_volume = LQ_GPU_VOLUME_FOR_A_PASS,
                        .precision = command->precision,
                        .on_field = measure_field,
                        .job = measuring};
    return lq_table_close(&measuring->table, lq_run_filter(&filter));
}

int main(int argc, char **argv)
{
    job measuring = {0};
    lq_command command = {
        .name = "lq-measure",
        .summary = "Measure observables on each gauge field, and write them as a table.",
        .operands = "[FILE]...",
        .example = "lq-gen | lq-measure -m plaquette,polyakov",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_FIELDS,
        .options =
            (lq_option[]){
                {"measure", 'm', "LIST", "any of plaquette, link_trace, polyakov, theta [all four]",
                 .list = &measuring.names},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &measuring);
}
