/* The tables from which kernels/ising/acceptance.h draws Metropolis decisions. */
#ifndef LQ_ISING_ACCEPTANCE_H
#define LQ_ISING_ACCEPTANCE_H

#include "kernels/ising/state.h"

/* Class c is accepted with probability exp(-4 (c + 1) beta), to within 2^-32. */
ising_acceptance lq_ising_acceptance(uint32_t dimensions, double beta);

#endif
