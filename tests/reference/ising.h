/* The Ising model done plainly, one spin at a time, and its exact solutions. */
#ifndef LQ_TESTS_REFERENCE_ISING_H
#define LQ_TESTS_REFERENCE_ISING_H

#include <stdint.h>

typedef struct {
    int dimensions, length, sites;
    const int8_t *couplings; /* [dimensions * site + axis], forward; NULL if all are 1 */
} plain_ising;

int plain_ising_energy(plain_ising model, const int8_t *spins);

/* A checkerboard sweep, even sites first. A flip that costs 4 (c + 1) is made if bit c of
 * `accepted` is set, and one that costs nothing always. */
void plain_ising_sweep(plain_ising model, unsigned accepted, int8_t *spins);

/* Per spin. What a method cannot give is NaN. */
typedef struct {
    double e, c, beta_free_energy, s, m_abs, m2, m4, q2;
} exact_ising;

/* The ferromagnet on a square torus (Kaufman, 1949), for beta > 0. */
exact_ising kaufman_ising(int length, double beta);

/* A sum over all states of at most 16 spins. */
exact_ising enumerate_ising(plain_ising model, double beta);

#endif
