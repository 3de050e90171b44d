/* Simulated annealing of g, with the weight exp(sum of Re tr U^g / 3T) over the gauge's links. */
#ifndef LQ_GAUGE_ANNEAL_H
#define LQ_GAUGE_ANNEAL_H

#include "gauge/orbit.h"

typedef struct {
    uint64_t steps;          /* 0, or at least 2 */
    uint64_t microcanonical; /* sweeps after each heat-bath sweep */
    double hottest, coldest;
    double exponent; /* T^-exponent moves in equal steps; for 0, ln T does */
} lq_annealing;

/* The temperature of step 0 to steps - 1. */
double lq_annealing_temperature(const lq_annealing *annealing, uint64_t step);

/* The random numbers depend on `key` and on the orbit's count of sweeps. */
LQ_CHECKED lq_error lq_anneal(lq_orbit *orbit, const lq_annealing *annealing, uint64_t key);

#endif
