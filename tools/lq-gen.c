#include "gauge/hmc.h"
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
    lq_generation_plan plan = {.chain = {.beta = 6,
                                         .overrelax = 4,
                                         .trajectory = 1,
                                         .integrator = LQ_OMELYAN4,
                                         .start = "hot"},
                               .count = 10};
    lq_chain *chain = &plan.chain;
    lq_command command = {
        .name = "lq-gen",
        .summary = "Generate a Markov chain of SU(3) gauge fields.",
        .notes = "An update is one heat-bath sweep with its overrelaxation, or one trajectory.\n"
                 "L is the fourth root of the volume, and at least 8. With -o FILE, a run that\n"
                 "was stopped or killed goes on from FILE.part when the command is given again.",
        .example = "lq-gen -L 16x16x16x32 --beta 6.2 -n 100 --seed 1 -o run.lq",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_CODEC,
    };
    command.options = (lq_option[]){
        {"lattice", 'L', "SIZE", "16, or 16x16x16x32 for x, y, z, t [8]", .text = &command.lattice},
        {"action", 0, "NAME", "wilson, symanzik, iwasaki or dbw2 [wilson]",
         .choice = &chain->action, .choices = lq_action_names},
        {"action-file", 0, "FILE", "any other, as lines such as '5/3 x y -x -y'",
         .text = &chain->action_file},
        {"beta", 0, "BETA", "the coupling [6]", .real = &chain->beta, .max = MAX_BETA},
        {"count", 'n', "N", "fields to write [10]", .count = &plan.count, .min = 1,
         .max = MAX_UPDATES, .unrecorded = true},
        {"thermalize", 0, "N", "updates before the first field [25 L]", .count = &chain->thermalize,
         .max = MAX_UPDATES},
        {"every", 0, "N", "updates from one field to the next [1.25 L]", .count = &chain->every,
         .min = 1, .max = MAX_UPDATES},
        {"algorithm", 0, "NAME", "heatbath or hmc [heatbath]", .choice = &chain->algorithm,
         .choices = lq_algorithm_names},
        {"overrelax", 0, "N", "overrelaxation sweeps per update [4]", .count = &chain->overrelax,
         .max = MAX_UPDATES},
        {"trajectory", 0, "TAU", "the length of an HMC trajectory [1]", .real = &chain->trajectory,
         .positive = true, .max = 1000},
        {"steps", 0, "N", "its steps; 0 tunes them while thermalising [0]", .count = &chain->steps,
         .max = LQ_MAX_TRAJECTORY_STEPS},
        {"integrator", 0, "NAME", "leapfrog, omelyan or omelyan4 [omelyan4]",
         .choice = &chain->integrator, .choices = lq_integrator_names},
        {"start", 0, "FROM", "hot, cold, or the last field of a file [hot]", .text = &chain->start},
        {"resume", 0, "FILE", "write the next fields of the chain in FILE", .text = &plan.resume,
         .unrecorded = true},
        {"log", 0, "FILE", "plaquette, Polyakov loop and delta H after every update",
         .text = &plan.log, .unrecorded = true},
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
