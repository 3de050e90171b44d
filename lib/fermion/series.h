/* The Schur complement is gamma_5 B (1 - K^2). Times the series 1 + K^2 + ... of n terms, it is
 * S = gamma_5 B (1 - K^2n), whose adjoint is again S with the opposite mu. Solving with that takes
 * about as many hops, but an n-th of the vector updates, sums and waits. */
#ifndef LQ_FERMION_SERIES_H
#define LQ_FERMION_SERIES_H

#include "fermion/solver.h"

/* The n that suits a quark. */
int lq_series_terms(lq_quark quark);

/* After lq_dirac_begin_schur, makes the rest of the product with S. `spare` are odd spinors. */
LQ_CHECKED lq_error lq_series_end_product(lq_dirac *dirac, int terms, const lq_dirac_batch *odd,
                                          void *const *spare);

/* Multiplies odd spinors by K^2. It overwrites the even sites of the solutions. */
LQ_CHECKED lq_error lq_series_next_term(lq_dirac *dirac, lq_precision precision,
                                        lq_system *const *systems, int count, void *const *spinors);

#endif
