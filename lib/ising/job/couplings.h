/* Couplings as text: a line "i j J" for each bond, with sites counted from 0 or from 1. */
#ifndef LQ_ISING_JOB_COUPLINGS_H
#define LQ_ISING_JOB_COUPLINGS_H

#include "ising/model.h"

/* The file must give every bond of the model's shape once. */
LQ_CHECKED lq_error lq_ising_read_couplings(const char *path, lq_ising_model *model);

LQ_CHECKED lq_error lq_ising_write_couplings(const char *path, const char *history,
                                             const lq_ising_model *model);

#endif
