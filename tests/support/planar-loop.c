/* Prints the 2x2 Wilson loop of a field, averaged over all six planes. */
#include "gauge/loops.h"
#include "job/filter.h"

#include <stdio.h>

static lq_error print_loop(lq_filter *filter, lq_record *record)
{
    (void)record;
    double loops[4], mean = 0;
    for (int time = 0; time < LQ_DIRECTIONS; time++) {
        LQ_TRY(lq_wilson_loops(&filter->field.links, time, 2, 2, loops));
        mean += loops[3] / LQ_DIRECTIONS;
    }
    printf("%.17g\n", mean);
    return NULL;
}

static lq_error run(lq_command *command, void *unused)
{
    (void)unused;
    return lq_run_filter(&(lq_filter){command, LQ_GPU_VOLUME_FOR_A_PASS, .on_field = print_loop});
}

int main(int argc, char **argv)
{
    lq_command command = {"planar-loop", "The 2x2 loop in all planes.", "FILE",
                          .example = "planar-loop run.lq"};
    return lq_command_main(&command, argc, argv, run, NULL);
}
