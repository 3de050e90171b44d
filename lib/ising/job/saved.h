/* A run and its replicas as a record of kind "population"; see formats/population.md. */
#ifndef LQ_ISING_JOB_SAVED_H
#define LQ_ISING_JOB_SAVED_H

#include "io/record.h"
#include "ising/job/plan.h"
#include "ising/run.h"

/* Sets the payload and the keys, and keeps the record's history. */
LQ_CHECKED lq_error lq_ising_save(const lq_ising_plan *plan, const lq_ising_model *model,
                                  const lq_ising_run *run, const lq_ising_population *population,
                                  lq_record *record);

/* These fail unless the record has the plan's lattice and replicas. The population, which must be
 * one of the record's model, is left measured. */
LQ_CHECKED lq_error lq_ising_restore_model(const lq_ising_plan *plan, const lq_record *record,
                                           lq_ising_model *model);
LQ_CHECKED lq_error lq_ising_restore_run(const lq_ising_plan *plan, const lq_record *record,
                                         lq_ising_run *run, lq_ising_population *population);

#endif
