#include "analysis/stat.h"

#include <stdlib.h>

typedef struct {
    lq_recipe recipe;
    const char *reweight;
    lq_betas betas;
    lq_table table;
} job;

static lq_error check_method(const lq_error_options *errors)
{
    if (errors->method == LQ_GAMMA_METHOD && errors->bin > 0)
        return lq_fail(LQ_USAGE, "--bin needs --method jackknife or bootstrap");
    if (errors->method != LQ_GAMMA_METHOD && errors->tau_exp > 0)
        return lq_fail(LQ_USAGE, "--tau-exp needs --method gamma");
    return NULL;
}

static lq_error analyse(lq_command *command, job *stat)
{
    stat->recipe.errors.seed = command->seed;
    LQ_TRY(check_method(&stat->recipe.errors));
    if (stat->reweight)
        LQ_TRY(lq_error_at(lq_parse_betas(stat->reweight, &stat->betas), "--reweight"));
    LQ_TRY(lq_output_open(command->output, LQ_TEXT, &stat->table.output));
    LQ_TRY(lq_start_recipe(&stat->recipe, command));
    return lq_write_statistics(&stat->recipe, stat->betas, command, &stat->table);
}

static lq_error run(lq_command *command, void *argument)
{
    job *stat = argument;
    lq_error error = lq_close_report(&stat->table, analyse(command, stat));
    lq_clear_recipe(&stat->recipe);
    free(stat->betas.values);
    return error;
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {"gamma", "jackknife", "bootstrap", NULL};
    job stat = {0};
    lq_error_options *errors = &stat.recipe.errors;
    const lq_option own[] = {
        {"method", 0, "NAME", "gamma, jackknife or bootstrap [gamma]", .choice = &errors->method,
         .choices = methods},
        {"bin", 0, "N", "rows in a bin [0: from the autocorrelation]", .count = &errors->bin},
        {"resamples", 0, "N", "resamples of the bootstrap [1000]", .count = &errors->resamples,
         .min = 2, .max = 1e7},
        {"reweight", 0, "BETA,...", "add all results at these beta; also FIRST:LAST:STEP",
         .text = &stat.reweight},
        {0},
    };
    lq_command command = {
        .name = "lq-stat",
        .summary =
            "Give the mean of each observable, with an error that allows for autocorrelation.",
        .operands = "[FILE]...",
        .notes = "In an expression, {name} is a mean at each x, and {name}(3) the one at x = 3.\n"
                 "mean(...), var(...) and binder(...) take moments; x, T, V and V3 are defined.",
        .example = "lq-gen -n 100 | lq-measure | lq-stat --derive 'chi=V3*var({polyakov_abs})'",
        .uses = LQ_USES_SEED,
        .options = lq_recipe_options(&stat.recipe, own),
    };
    int status = lq_command_main(&command, argc, argv, run, &stat);
    free(command.options);
    return status;
}
