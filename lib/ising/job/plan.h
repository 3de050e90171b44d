/* What the user asked of lq-pa-ising. */
#ifndef LQ_ISING_JOB_PLAN_H
#define LQ_ISING_JOB_PLAN_H

#include "core/command.h"
#include "device/device.h"
#include "io/header.h"
#include "ising/model.h"

typedef struct {
    /* The targets of the tool's options. */
    uint64_t length, dimensions, replicas, sweeps, runs, seed, digits;
    double step, final_beta;
    bool adaptive, reweight, energies, combine;
    const char *couplings, *samples, *couplings_out, *density, *save, *resume;

    /* What follows from them. */
    ising_shape shape;
    uint64_t first_sample, last_sample;
    const char *folder; /* of PAising's files, or NULL if -o is for the table */
    lq_device device;
} lq_ising_plan;

/* Checks the options against each other, and settles the seed, the device and the rest. `saved` is
 * the header of the first population to resume, which must outlive the plan, or NULL. */
LQ_CHECKED lq_error lq_ising_settle_plan(lq_command *command, const lq_header *saved,
                                         lq_ising_plan *plan);

/* Writes the options that a resumed run inherits. The header of one that was itself resumed keeps
 * those that cannot change, since it may come from another job than the first in its stream. */
void lq_ising_describe_plan(const lq_ising_plan *plan, lq_header *header);

bool lq_ising_draws_couplings(const lq_ising_plan *plan);
bool lq_ising_reads_couplings(const lq_ising_plan *plan);

#endif
