#include "core/text.h"
#include "gauge/momenta.h"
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
    const lq_measurement_list *list = &measuring->list;
    bool propagators = lq_list_holds(list, LQ_GLUON) || lq_list_holds(list, LQ_GHOST);
    if (list->momenta && !propagators)
        return lq_fail(LQ_USAGE, "--momenta is for -m gluon and ghost");
    if (list->momenta)
        LQ_TRY(lq_error_at(lq_check_momenta(list->momenta), "--momenta"));

    LQ_TRY(lq_output_open(command->output, LQ_TEXT, &measuring->table.output));
    lq_filter filter = {.command = command,
                        .gpu_volume = lq_list_holds(list, LQ_GHOST) ? LQ_GPU_VOLUME_FOR_SWEEPS
                                                                    : LQ_GPU_VOLUME_FOR_A_PASS,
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
        .example = "lq-gen | lq-measure -m plaquette,polyakov\n  lq-gaugefix run.lq | lq-measure "
                   "-m gluon,ghost --momenta diagonal",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_FIELDS,
        .options =
            (lq_option[]){
                {"measure", 'm', "LIST",
                 "plaquette, link_trace, polyakov, theta [these]; gluon, ghost",
                 .list = &measuring.names},
                {"momenta", 0, "LIST", "all, cylinder, diagonal, axis or NX:NY:NZ:NT",
                 .text = &measuring.list.momenta},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &measuring);
}
