/* The files of PAising (Barash, Weigel, Borovsky, Janke and Shchur, 2017), for its users' scripts.
 */
#ifndef LQ_ISING_JOB_PAISING_H
#define LQ_ISING_JOB_PAISING_H

#include "ising/run.h"

typedef struct {
    const char *folder;
    uint64_t run;
    int digits;
} lq_paising_files;

bool lq_paising_has_results(lq_paising_files files);

/* PA_results_run_R.dat, and PA_MHR_results_run_R.dat if the run has been `reweighted`. */
LQ_CHECKED lq_error lq_paising_write_results(lq_paising_files files, const lq_ising_run *run,
                                             bool reweighted);

/* PA_energies_STEP.dat for run 0, and PA_energies_STEP_run_R.dat for the others. */
LQ_CHECKED lq_error lq_paising_write_energies(lq_paising_files files, uint32_t step,
                                              const lq_ising_population *population);

#endif
