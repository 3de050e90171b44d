#include "job/generation_plan.h"

#include <signal.h>

/* Far above any use, and small enough that no sum or product of them overflows. */
#define MAX_BETA 1e9
#define MAX_UPDATES 1e9

static lq_error run(lq_command *command, void *plan)
{
    return lq_carry_out_generation(command, plan);
}

int main(int argc, char **argv)
{
    static const char *const actions[] = {"wilson", NULL}, *const algorithms[] = {"heatbath", NULL};
    int action = 0, algorithm = 0;
    lq_generation_plan plan = {.chain = {.beta = 6, .overrelax = 4, .start = "hot"}, .count = 10};
    lq_chain *chain = &plan.chain;
    lq_command command = {
        .name = "lq-gen",
        .summary = "Generate a Markov chain of SU(3) gauge fields.",
        .notes = "An update is one heat-bath sweep with its overrelaxation sweeps. L is the fourth "
                 "root of\n"
                 "the volume, and at least 8. With -o FILE, a run that was stopped or killed goes "
                 "on from\n"
                 "FILE.part when the same command is given again.",
        .example = "lq-gen -L 16x16x16x32 --beta 6.2 -n 100 --seed 1 -o run.lq",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_CODEC,
    };
    command.options = (lq_option[]){
        {"lattice", 'L', "SIZE", "16, or 16x16x16x32 for x, y, z, t [8]", .text = &command.lattice},
        {"action", 0, "NAME", "wilson [wilson]", .choice = &action, .choices = actions},
        {"beta", 0, "BETA", "the coupling [6]", .real = &chain->beta, .max = MAX_BETA},
        {"count", 'n', "N", "fields to write [10]", .count = &plan.count, .min = 1,
         .max = MAX_UPDATES, .unrecorded = true},
        {"thermalize", 0, "N", "updates before the first field [25 L]", .count = &chain->thermalize,
         .max = MAX_UPDATES},
        {"every", 0, "N", "updates from one field to the next [1.25 L]", .count = &chain->every,
         .min = 1, .max = MAX_UPDATES},
        {"algorithm", 0, "NAME", "heatbath [heatbath]", .choice = &algorithm,
         .choices = algorithms},
        {"overrelax", 0, "N", "overrelaxation sweeps per update [4]", .count = &chain->overrelax,
         .max = MAX_UPDATES},
        {"start", 0, "FROM", "hot, cold, or the last field of a file [hot]", .text = &chain->start},
        {"resume", 0, "FILE", "write the next fields of the chain in FILE", .text = &plan.resume,
         .unrecorded = true},
        {"log", 0, "FILE", "plaquette and Polyakov loop after every update", .text = &plan.log,
         .unrecorded = true},
        {"seed", 0, "N", "seed of the random numbers [one from the system]", .count = &chain->seed},
        {0},
    };
    int status = lq_command_main(&command, argc, argv, run, &plan);
    if (plan.signal) {
        /* So that a shell or a batch system sees why the run ended. */
        signal(plan.signal, SIG_DFL);
        raise(plan.signal);
    }
    return status;
}
