/* From what the user asked of lq-pa-ising to its finished outputs. */
#ifndef LQ_ISING_JOB_ANNEAL_H
#define LQ_ISING_JOB_ANNEAL_H

#include "ising/job/plan.h"

LQ_CHECKED lq_error lq_ising_carry_out(lq_command *command, lq_ising_plan *plan);

#endif
