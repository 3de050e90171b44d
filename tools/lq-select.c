#include "core/log.h"
#include "io/reader.h"
#include "io/selection.h"
#include "io/tail.h"

#include <stdlib.h>

typedef struct {
    lq_selection selection;
    const char *configs;
    uint64_t last, records;
    bool salvage;
    lq_tail *tail; /* only with --last */
    lq_writer *writer;
    char *history;
} job;

static lq_error pick(void *argument, lq_record *record, const lq_place *place, bool *enough)
{
    (void)place;
    job *picking = argument;
    picking->records++;
    lq_verdict verdict = lq_select(&picking->selection, record);
    *enough = verdict == LQ_STOP;
    if (verdict == LQ_STOP || verdict == LQ_LEAVE)
        return NULL;
    *enough = lq_selection_is_complete(&picking->selection);
    lq_header_add_history(&record->header, picking->history);
    return picking->tail ? lq_tail_put(picking->tail, record, verdict == LQ_TAKE_AS_NEW_GROUP)
                         : lq_writer_put(picking->writer, record);
}

static lq_error pick_all(const lq_command *command, job *picking)
{
    if (lq_command_given(command, "last"))
        LQ_TRY(lq_tail_new(picking->last, &picking->tail));
    lq_reading reading = picking->salvage ? LQ_READ_SALVAGE
                         : picking->tail  ? LQ_READ_ALL
                                          : LQ_READ_IN_PASSING;
    LQ_TRY(lq_for_each_record(command, reading, pick, picking));
    if (picking->salvage && picking->records == 0)
        return lq_fail(LQ_FAILURE, "the input holds no whole record");
    if (picking->selection.taken == 0)
        lq_warning("no record meets the conditions");
    return picking->tail ? lq_tail_replay(picking->tail, picking->writer) : NULL;
}

static lq_error run(lq_command *command, void *argument)
{
    job *picking = argument;
    if (picking->configs)
        LQ_TRY(lq_error_at(lq_select_configs(&picking->selection, picking->configs), "--config"));
    for (lq_option *option = command->all_options; option->name; option++)
        option->unrecorded |= !option->given; /* "no limit" has no spelling */
    LQ_TRY(lq_writer_open(command->output, command->codec, &picking->writer));
    picking->history = lq_command_history(command);
    lq_error error = pick_all(command, picking);
    lq_tail_free(picking->tail);
    free(picking->history);
    return lq_writer_close(picking->writer, error);
}

int main(int argc, char **argv)
{
    job picking = {.selection = {.every = 1, .first = UINT64_MAX}};
    lq_selection *selection = &picking.selection;
    lq_command command = {
        .name = "lq-select",
        .summary = "Pick records from a stream, or rescue the whole ones from a damaged stream.",
        .operands = "[FILE]...",
        .notes = "The conditions apply in the order above. A gauge field and the spinors that\n"
                 "follow it count as one.",
        .example = "lq-select --drop 20 --every 5 run.lq | lq-measure",
        .uses = LQ_USES_CODEC | LQ_USES_FIELDS,
        .options =
            (lq_option[]){
                {"kind", 0, "KIND", "only records of this kind: gauge, spinor, ...",
                 .text = &selection->kind},
                {"config", 0, "A-B", "only these configuration numbers, ends included",
                 .text = &picking.configs},
                {"drop", 0, "N", "not the first N", .count = &selection->drop},
                {"every", 0, "N", "the first, and then every Nth", .count = &selection->every,
                 .min = 1},
                {"first", 0, "N", "only the first N", .count = &selection->first, .min = 1},
                {"last", 0, "N", "only the last N", .count = &picking.last, .min = 1},
                {"salvage", 0, NULL, "warn of damage, and go on behind it",
                 .flag = &picking.salvage},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &picking);
}
