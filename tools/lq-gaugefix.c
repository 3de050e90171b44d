#include "job/gauge_copies.h"

#include <math.h>

/* By output precision. Rounding the links alone leaves theta near 1e-30 and 1e-14. */
static const double DEFAULT_TOLERANCE[] = {[LQ_DOUBLE] = 1e-14, [LQ_SINGLE] = 1e-11};
static const double LEAST_TOLERANCE[] = {[LQ_DOUBLE] = 1e-26, [LQ_SINGLE] = 1e-11};

/* By gauge: from just above the temperature at which g orders. share/doc/gauge-fixing.md */
static const double DEFAULT_HOTTEST[] = {[LQ_LANDAU] = 0.42, [LQ_COULOMB] = 0.3};
static const double DEFAULT_COLDEST[] = {[LQ_LANDAU] = 0.28, [LQ_COULOMB] = 0.2};

/* Far above any use, and small enough that nothing overflows. */
#define MAX_COUNT 1e12
#define MAX_TEMPERATURE 1e6
#define LEAST_TEMPERATURE 1e-6
#define MAX_EXPONENT 20

typedef struct {
    lq_copy_plan plan;
    int gauge, method, keep;
} request;

static lq_error settle_annealing(const lq_command *command, lq_gauge gauge, lq_annealing *annealing)
{
    static const char *const options[] = {"microcanonical", "temp-max", "temp-min", "exponent"};
    for (int i = 0; !lq_command_given(command, "anneal") && i < 4; i++)
        if (lq_command_given(command, options[i]))
            return lq_fail(LQ_USAGE, "--%s needs --anneal", options[i]);
    if (annealing->steps == 0)
        return NULL;
    annealing->hottest = isnan(annealing->hottest) ? DEFAULT_HOTTEST[gauge] : annealing->hottest;
    annealing->coldest = isnan(annealing->coldest) ? DEFAULT_COLDEST[gauge] : annealing->coldest;
    annealing->exponent = isnan(annealing->exponent) ? -1 : annealing->exponent;
    if (annealing->steps == 1)
        return lq_fail(LQ_USAGE, "--anneal: a schedule needs at least 2 steps");
    if (annealing->coldest > annealing->hottest)
        return lq_fail(LQ_USAGE, "--temp-min %g is above --temp-max %g", annealing->coldest,
                       annealing->hottest);
    return NULL;
}

static lq_error run(lq_command *command, void *argument)
{
    request *asked = argument;
    lq_copy_plan *plan = &asked->plan;
    lq_fix_settings *settings = &plan->settings;
    settings->gauge = asked->gauge;
    settings->method = asked->method;
    plan->keep = asked->keep;
    if (!lq_command_given(command, "tolerance"))
        settings->tolerance = DEFAULT_TOLERANCE[command->precision];
    if (settings->tolerance < LEAST_TOLERANCE[command->precision])
        return lq_fail(LQ_USAGE, "--tolerance: %s precision cannot reach below %g",
                       lq_precision_names[command->precision], LEAST_TOLERANCE[command->precision]);
    if (!plan->log && lq_command_given(command, "log-every"))
        return lq_fail(LQ_USAGE, "--log-every needs --log");
    if (plan->flips && !lq_command_given(command, "copies"))
        plan->copies = (uint64_t)pow(3, lq_gauge_directions(settings->gauge));
    LQ_TRY(settle_annealing(command, settings->gauge, &settings->annealing));
    return lq_fix_stream(command, plan);
}

int main(int argc, char **argv)
{
    static const char *const keeps[] = {"best", "first,best", "all", NULL};
    request asked = {.plan = {.settings = {.omega = NAN,
                                           .max_iterations = 200000,
                                           .annealing = {0, 4, NAN, NAN, NAN},
                                           .watcher.every = 10},
                              .copies = 1}};
    lq_copy_plan *plan = &asked.plan;
    lq_fix_settings *settings = &plan->settings;
    lq_annealing *annealing = &settings->annealing;
    lq_command command = {
        .name = "lq-gaugefix",
        .summary = "Bring each gauge field to Landau or Coulomb gauge.",
        .operands = "[FILE]...",
        .example = "lq-gaugefix --anneal 2000 conf.200.ildg | lq-measure -m gluon,ghost",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_SEED | LQ_USES_CODEC | LQ_USES_FIELDS,
    };
    command.options = (lq_option[]){
        {"gauge", 0, "NAME", "landau or coulomb [landau]", .choice = &asked.gauge,
         .choices = lq_gauge_names},
        {"method", 0, "NAME", "fourier, overrelax, hybrid, or auto: the faster [auto]",
         .choice = &asked.method, .choices = lq_fix_method_names},
        {"tolerance", 0, "THETA", "the theta to reach [1e-14; in single precision 1e-11]",
         .real = &settings->tolerance, .positive = true},
        {"max-iterations", 0, "N", "give up, with status 3, after so many [200000]",
         .count = &settings->max_iterations, .max = MAX_COUNT},
        {"omega", 0, "OMEGA", "overrelaxation, from 1 to 1.999 [from the extents]",
         .real = &settings->omega, .min = 1, .max = 1.999},
        {"anneal", 0, "N", "first anneal, in N temperature steps [0]", .count = &annealing->steps,
         .max = MAX_COUNT},
        {"microcanonical", 0, "N", "such sweeps after each step's heat bath [4]",
         .count = &annealing->microcanonical},
        {"temp-max", 0, "T", "the first temperature [0.42; Coulomb gauge 0.3]",
         .real = &annealing->hottest, .min = LEAST_TEMPERATURE, .max = MAX_TEMPERATURE},
        {"temp-min", 0, "T", "the last temperature [0.28; Coulomb gauge 0.2]",
         .real = &annealing->coldest, .min = LEAST_TEMPERATURE, .max = MAX_TEMPERATURE},
        {"exponent", 0, "E", "equal steps in T^-E: -1 linear, 0 geometric [-1]",
         .real = &annealing->exponent, .min = -MAX_EXPONENT, .max = MAX_EXPONENT},
        {"copies", 0, "N", "fix each field from N starts [1]", .count = &plan->copies, .min = 1,
         .max = MAX_COUNT},
        {"keep", 0, "WHICH", "best, first,best or all [best]", .choice = &asked.keep,
         .choices = keeps},
        {"flips", 0, NULL, "take the copies from each centre sector in turn", .flag = &plan->flips},
        {"transform-out", 0, "FILE", "write the transformations too", .text = &plan->transform_out,
         .unrecorded = true},
        {"log", 0, "FILE", "a table of the functional and theta on the way", .text = &plan->log,
         .unrecorded = true},
        {"log-every", 0, "N", "sweeps from one of its rows to the next [10]",
         .count = &settings->watcher.every, .min = 1, .unrecorded = true},
        {0},
    };
    return lq_command_main(&command, argc, argv, run, &asked);
}
