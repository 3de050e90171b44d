/* All the text that lq-pa-ising writes: tables, PAising's files, and warnings about the results. */
#ifndef LQ_ISING_JOB_REPORT_H
#define LQ_ISING_JOB_REPORT_H

#include "io/table.h"
#include "ising/combine.h"
#include "ising/job/plan.h"

/* All zero is a report that was never opened. */
typedef struct {
    const lq_ising_plan *plan;
    lq_table rows, combined, density; /* each without an output if it is not wanted */
    lq_ising_combination combination;
    char *sample, *folder;    /* of the present sample; NULL if there is none */
    uint64_t samples, run;    /* finished samples, and finished runs of the present one */
    uint32_t rows_written;    /* of the present run */
    uint64_t runs, weak_runs; /* of all samples */
    double worst_rho_t, first_weak_beta;
    bool found_older_runs;
} lq_ising_report;

/* `output` is the argument of -o. The tables start with the history in `header`. Fails if any two
 * of the plan's files are one. */
LQ_CHECKED lq_error lq_ising_report_open(const lq_ising_plan *plan, const char *output,
                                         const lq_header *header, lq_ising_report *report);

LQ_CHECKED lq_error lq_ising_report_sample(lq_ising_report *report, const lq_ising_model *model);

/* These write what the plan asks for: the new rows, the latest energies, and a finished run. */
LQ_CHECKED lq_error lq_ising_report_rows(lq_ising_report *report, const lq_ising_run *run);
LQ_CHECKED lq_error lq_ising_report_energies(const lq_ising_report *report, const lq_ising_run *run,
                                             const lq_ising_population *population);
LQ_CHECKED lq_error lq_ising_report_run(lq_ising_report *report, lq_ising_run *run,
                                        const lq_ising_population *population);

/* Finishes the tables, or with an `error` abandons them. Returns `error`, or its own. */
LQ_CHECKED lq_error lq_ising_report_close(lq_ising_report *report, lq_error error);

#endif
