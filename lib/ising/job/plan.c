#include "ising/job/plan.h"

#include "core/random.h"
#include "core/text.h"
#include "ising/schedule.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A few cores do this many flips while CUDA starts. A step also costs about three sweeps, and for
 * each replica as much as some hundred flips. */
static const double FLIPS_WORTH_A_GPU = 2e10, STEP_IN_SWEEPS = 3, REPLICA_IN_FLIPS = 500;

/* Fewer take a CPU about as long. */
static const double REPLICAS_TO_FILL_CORES = 4096;

bool lq_ising_draws_couplings(const lq_ising_plan *plan)
{
    return strcmp(plan->couplings, "bimodal") == 0;
}

bool lq_ising_reads_couplings(const lq_ising_plan *plan)
{
    return !lq_ising_draws_couplings(plan) && strcmp(plan->couplings, "ferro") != 0;
}

static void describe_start(const lq_ising_plan *plan, lq_header *header)
{
    lq_header_set(header, "length", "%" PRIu64, plan->length);
    lq_header_set(header, "dimensions", "%" PRIu64, plan->dimensions);
    lq_header_set(header, "couplings", "%s", plan->couplings);
    if (plan->samples)
        lq_header_set(header, "samples", "%s", plan->samples);
    lq_header_set(header, "replicas", "%" PRIu64, plan->replicas);
    lq_header_set(header, "runs", "%" PRIu64, plan->runs);
    lq_header_set(header, "seed", "%" PRIu64, plan->seed);
}

void lq_ising_describe_plan(const lq_ising_plan *plan, lq_header *header)
{
    if (!plan->resume)
        describe_start(plan, header);
    lq_header_set(header, "sweeps", "%" PRIu64, plan->sweeps);
    lq_header_set(header, "step", "%s",
                  plan->adaptive ? "adaptive" : lq_real_text(plan->step).text);
}

/* A value that the user gave wins if the option is `open`, and must be the saved one if not. */
static lq_error inherit(const lq_command *command, lq_option option, const char *saved, bool open)
{
    bool given = lq_command_given(command, option.name);
    if (!saved || (given && open))
        return NULL;
    char *asked = NULL, *found = NULL;
    lq_option_append(&option, &asked);
    lq_error error = lq_error_at(lq_option_parse(&option, saved), "the header");
    lq_option_append(&option, &found);
    if (error)
        error->status = LQ_FAILURE;
    else if (given && strcmp(asked, found) != 0)
        error = lq_fail(LQ_USAGE, "%s conflicts with the saved%s", asked + 1, found);
    free(asked);
    free(found);
    return error;
}

static lq_error inherit_options(const lq_command *command, const lq_header *saved,
                                lq_ising_plan *plan)
{
    static const char *const fixed[] = {"lattice",  "dimensions", "couplings", "samples",
                                        "replicas", "runs",       "seed",      NULL};
    static const char *const open[] = {"sweeps", "step", NULL};
    for (const lq_option *option = command->options; option->name; option++) {
        bool is_open = lq_find_name(open, option->name) >= 0;
        const char *value = lq_header_get(saved, option->letter == 'L' ? "length" : option->name);
        if (value && option->real == &plan->step && strcmp(value, "adaptive") == 0)
            plan->adaptive |= !lq_command_given(command, "step");
        else if (is_open || lq_find_name(fixed, option->name) >= 0)
            LQ_TRY(inherit(command, *option, value, is_open));
    }
    return NULL;
}

static lq_error settle_samples(lq_ising_plan *plan)
{
    if (!lq_ising_draws_couplings(plan))
        return plan->samples ? lq_fail(LQ_USAGE, "--samples needs --couplings bimodal") : NULL;
    plan->samples = plan->samples ? plan->samples : "1";
    char *first = lq_format("%s", plan->samples), *dash = strchr(first, '-');
    if (dash)
        *dash = '\0';
    bool valid = lq_parse_unsigned(first, &plan->first_sample) &&
                 lq_parse_unsigned(dash ? dash + 1 : first, &plan->last_sample) &&
                 plan->first_sample <= plan->last_sample;
    free(first);
    if (!valid)
        return lq_fail(LQ_USAGE, "--samples: '%s' is neither a number nor a range such as 1-100",
                       plan->samples);
    if (plan->couplings_out && plan->first_sample < plan->last_sample)
        return lq_fail(LQ_USAGE, "--couplings-out takes one sample, not %s", plan->samples);
    return NULL;
}

static lq_error settle_folder(const char *output, lq_ising_plan *plan)
{
    struct stat status;
    const char *ending = output ? strrchr(output, '.') : NULL;
    bool exists = output && stat(output, &status) == 0;
    if (output && !(ending && strcmp(ending, ".tsv") == 0)) {
        if (!exists || S_ISDIR(status.st_mode))
            plan->folder = output;
        else if (S_ISREG(status.st_mode))
            return lq_fail(LQ_USAGE, "-o %s is a file, but takes a folder or a name ending in .tsv",
                           output);
    }
    if (plan->energies && !plan->folder)
        return lq_fail(LQ_USAGE, "--energies needs a folder for its files: -o DIR");
    return NULL;
}

/* An adaptive step is 0.35 over the scatter of E. That is about the root of the number of bonds,
 * and falls off beyond beta = 0.7. */
static double likely_steps(const lq_ising_plan *plan)
{
    return fmin(plan->final_beta, 0.7) * sqrt(lq_ising_bonds(plan->shape)) / 0.35;
}

lq_error lq_ising_settle_plan(lq_command *command, const lq_header *saved, lq_ising_plan *plan)
{
    if (saved)
        LQ_TRY(inherit_options(command, saved, plan));
    else if (!lq_command_given(command, "seed"))
        LQ_TRY(lq_system_seed(&plan->seed));
    LQ_TRY(lq_ising_make_shape(plan->dimensions, plan->length, saved ? LQ_FAILURE : LQ_USAGE,
                               &plan->shape));
    LQ_TRY(settle_samples(plan));
    LQ_TRY(settle_folder(command->output, plan));

    double steps = plan->final_beta / plan->step;
    double runs = (double)plan->runs * ((double)(plan->last_sample - plan->first_sample) + 1);
    if (!plan->adaptive && steps > LQ_ISING_MAX_STEPS)
        return lq_fail(LQ_USAGE, "-f %g with -d %g is more than the limit of %d steps",
                       plan->final_beta, plan->step, LQ_ISING_MAX_STEPS);
    if (plan->combine && runs < 2 && !saved)
        return lq_fail(LQ_USAGE, "--combine needs several runs (-M) or several --samples");
    double each = ((double)plan->sweeps + STEP_IN_SWEEPS) * plan->shape.sites + REPLICA_IN_FLIPS;
    double flips = runs * (plan->adaptive ? likely_steps(plan) : steps) *
                   fmax((double)plan->replicas, REPLICAS_TO_FILL_CORES) * each;
    LQ_TRY(lq_choose_device(command->device, flips > FLIPS_WORTH_A_GPU, &plan->device));
    command->device = lq_device_name(plan->device);
    return NULL;
}
