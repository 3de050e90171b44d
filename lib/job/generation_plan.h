/* From what the user asked of lq-gen to a finished output. */
#ifndef LQ_JOB_GENERATION_PLAN_H
#define LQ_JOB_GENERATION_PLAN_H

#include "core/command.h"
#include "job/chain.h"

/* The targets of lq-gen's own options. Those that the user left out are settled here. */
typedef struct {
    lq_chain chain;
    uint64_t count;
    const char *resume, *log;
    int signal; /* set if one stopped the run; the tool should die of it */
} lq_generation_plan;

LQ_CHECKED lq_error lq_carry_out_generation(lq_command *command, lq_generation_plan *plan);

#endif
