#include "analysis/verdict.h"
#include "core/clash.h"
#include "core/command.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char **published;
    bool markdown, strict;
} settings;

static lq_error write_out(const lq_command *command, bool markdown, const lq_comparison *comparison)
{
    lq_table table = {0};
    LQ_TRY(lq_output_open(command->output, LQ_TEXT, &table.output));
    if (markdown || isatty(fileno(table.output->file))) {
        lq_show_comparison(comparison, table.output->file);
        return lq_output_close(table.output, NULL);
    }
    char *history = lq_command_history(command);
    lq_table_comment(&table, history);
    free(history);
    lq_write_comparison(comparison, &table);
    return lq_table_close(&table, NULL);
}

static lq_error demand_agreement(const lq_comparison *comparison)
{
    for (const lq_pair *p = comparison->pairs; p < comparison->pairs + comparison->count; p++)
        if (lq_disagrees(p))
            return lq_fail(LQ_FAILURE, "%s is %.9g and should be %.9g: a pull of %.1f", p->quantity,
                           p->ours->value, p->published, p->pull);
    return NULL;
}

static lq_error run(lq_command *command, void *argument)
{
    const settings *s = argument;
    if (!s->published)
        return lq_fail(LQ_USAGE, "--published is required");
    for (const char **path = s->published; *path; path++)
        LQ_TRY(lq_refuse_overwriting(command->output, *path));
    lq_comparison comparison = {0};
    lq_error error = lq_compare(s->published, command->inputs, &comparison);
    error = error ? error : write_out(command, s->markdown, &comparison);
    if (!error && s->strict)
        error = demand_agreement(&comparison);
    lq_clear_comparison(&comparison);
    return error;
}

int main(int argc, char **argv)
{
    settings s = {0};
    lq_option options[] = {
        {"published", 0, "FILE", "a table with the columns observable, value and error",
         .list = &s.published, .unrecorded = true},
        {"markdown", 0, NULL, "write the table as a terminal gets it", .flag = &s.markdown},
        {"strict", 0, NULL, "end with status 1 if a pull is beyond 3", .flag = &s.strict},
        {0},
    };
    lq_command command = {
        .name = "lq-compare",
        .summary = "Set results beside published values, with the pull of each.",
        .operands = "[FILE]...",
        .example = "lq-gen | lq-measure | lq-stat | lq-compare --published published.tsv",
        .options = options,
    };
    return lq_command_main(&command, argc, argv, run, &s);
}
