#include "ising/job/anneal.h"
#include "ising/population.h"

/* Far above any use. */
#define MAX_BETA 1e6
#define MAX_DIGITS 99

static lq_error run(lq_command *command, void *plan)
{
    return lq_ising_carry_out(command, plan);
}

int main(int argc, char **argv)
{
    lq_ising_plan plan = {.length = 64,
                          .dimensions = 2,
                          .couplings = "ferro",
                          .replicas = 20000,
                          .sweeps = 100,
                          .step = 0.005,
                          .final_beta = 1,
                          .runs = 1,
                          .digits = 11};
    lq_command command = {
        .name = "lq-pa-ising",
        .summary = "Population annealing of Ising ferromagnets and spin glasses.",
        .notes = "-R, -t, -d, -f, -M, -s, -P and -o DIR are those of PAising, with its defaults.",
        .example = "lq-pa-ising -L 16 -R 10000 -t 10 -M 10 --combine",
        .uses = LQ_USES_DEVICE | LQ_USES_CODEC,
    };
    command.options = (lq_option[]){
        {"lattice", 'L', "N", "sites along each axis, even [64]", .count = &plan.length},
        {"dimensions", 0, "N", "2 or 3 [2]", .count = &plan.dimensions},
        {"couplings", 0, "WHICH", "ferro, bimodal, or a file of lines 'i j J' [ferro]",
         .text = &plan.couplings},
        {"samples", 0, "A-B", "seeds of bimodal couplings [1]", .text = &plan.samples},
        {"replicas", 'R', "N", "size of the population [20000]", .count = &plan.replicas, .min = 1,
         .max = LQ_ISING_MAX_REPLICAS},
        {"sweeps", 't', "N", "sweeps at each temperature [100]", .count = &plan.sweeps,
         .max = LQ_ISING_MAX_SWEEPS},
        {"step", 'd', "STEP", "step in beta [0.005]", .real = &plan.step, .positive = true,
         .max = MAX_BETA},
        {"adaptive", 0, NULL, "choose steps with a histogram overlap of 0.86",
         .flag = &plan.adaptive},
        {"final-beta", 'f', "BETA", "the last beta [1]", .real = &plan.final_beta, .positive = true,
         .max = MAX_BETA},
        {"runs", 'M', "N", "independent runs of each sample [1]", .count = &plan.runs, .min = 1},
        {"seed", 's', "N", "seed of the random numbers [one from the system]", .count = &plan.seed},
        {"combine", 0, NULL, "means with errors over runs and samples", .flag = &plan.combine},
        {"reweight", 0, NULL, "add e, c and beta F from all histograms together",
         .flag = &plan.reweight},
        {"density", 0, "FILE", "write the density of states", .text = &plan.density,
         .unrecorded = true},
        {"energies", 0, NULL, "write each replica's energy at each step, in -o DIR",
         .flag = &plan.energies, .unrecorded = true},
        {"couplings-out", 0, "FILE", "write the couplings of the sample",
         .text = &plan.couplings_out, .unrecorded = true},
        {"save", 0, "FILE", "write the last population of each run", .text = &plan.save,
         .unrecorded = true},
        {"resume", 0, "FILE", "take saved populations on to -f", .text = &plan.resume},
        {"digits", 'P', "N", "significant digits in PAising's files [11]", .count = &plan.digits,
         .min = 1, .max = MAX_DIGITS, .unrecorded = true},
        {"output", 'o', "DIR", "PAising's files, or the table if it ends in .tsv [standard output]",
         .text = &command.output, .unrecorded = true},
        {0},
    };
    return lq_command_main(&command, argc, argv, run, &plan);
}
