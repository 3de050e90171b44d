/* Hybrid Monte Carlo with H = sum of tr P^2 + S, dU/dtau = i P U. */
#ifndef LQ_GAUGE_HMC_H
#define LQ_GAUGE_HMC_H

#include "gauge/action.h"

enum { LQ_MAX_TRAJECTORY_STEPS = 1000000 };

typedef enum { LQ_LEAPFROG, LQ_OMELYAN, LQ_OMELYAN4 } lq_integrator;

/* "leapfrog", "omelyan", "omelyan4", NULL */
extern const char *const lq_integrator_names[];

/* The caller sets the first four, and the rest to zero. */
typedef struct {
    const lq_action *action;
    double beta, length;
    lq_integrator integrator;
    void *momenta;
    lq_su3_field saved;
} lq_hmc;

LQ_CHECKED lq_error lq_hmc_prepare(lq_hmc *hmc, const lq_su3_field *links);
void lq_hmc_free(lq_hmc *hmc);

LQ_CHECKED lq_error lq_draw_momenta(lq_hmc *hmc, uint64_t key, uint64_t update);

/* Moves links and momenta on by the length, which may be negative, and gives the change of H. */
LQ_CHECKED lq_error lq_integrate(lq_hmc *hmc, lq_su3_field *links, uint64_t steps, double *delta_h);

typedef struct {
    double delta_h;
    bool accepted;
} lq_trajectory;

/* One trajectory from new momenta. Unless it is `tested`, it is accepted. */
LQ_CHECKED lq_error lq_hmc_update(lq_hmc *hmc, lq_su3_field *links, uint64_t steps, bool tested,
                                  uint64_t key, uint64_t update, lq_trajectory *outcome);

/* A number of steps to start from, and the next after trajectory `update` of a tuning that aims at
 * an acceptance of 80%. Neither is rounded. */
double lq_guess_steps(const lq_hmc *hmc, lq_extents extents);
double lq_tuned_steps(const lq_hmc *hmc, double steps, double delta_h, uint64_t update);

#endif
