#ifndef LQ_TESTS_BENCH_TIMING_H
#define LQ_TESTS_BENCH_TIMING_H

#include "core/log.h"
#include "field/su3_field.h"

#include <stdlib.h>

/* `number` counts the calls. */
typedef lq_error timed_step(lq_su3_field *links, uint64_t number);

static inline int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline lq_error median_seconds(timed_step *run, lq_su3_field *links, double *median)
{
    enum { SAMPLES = 7 };
    const double SECONDS_PER_SAMPLE = 0.05;
    static uint64_t number;
    double seconds[SAMPLES + 1];
    int repeats = 1;
    for (int sample = 0; sample <= SAMPLES; sample++) {
        double start = lq_seconds();
        for (int i = 0; i < repeats; i++)
            LQ_TRY(run(links, ++number));
        LQ_TRY(lq_device_wait(links->lattice->device));
        seconds[sample] = (lq_seconds() - start) / repeats;
        repeats = 1 + (int)(SECONDS_PER_SAMPLE / seconds[sample]);
    }
    qsort(seconds + 1, SAMPLES, sizeof *seconds, ascending);
    *median = seconds[1 + SAMPLES / 2];
    return NULL;
}

#endif
