/* The derived quantities that lattice studies share. Each call adds curves to the catalog. */
#ifndef LQ_STATS_PHYSICS_H
#define LQ_STATS_PHYSICS_H

#include "stats/catalog.h"

/* effective_mass[of=...] at x, from the correlator at x and x + 1. `period` is as for
 * lq_period_of. */
LQ_CHECKED lq_error lq_add_effective_mass(lq_catalog *catalog, const char *typed, double period);

/* t0[...] and w0[...] from each flow_t2e[...]. They are NaN where the flow does not reach them. */
LQ_CHECKED lq_error lq_add_flow_scales(lq_catalog *catalog);

/* creutz[r=R] at x = t, and potential[t=T] at x = r, from wilson_loop[r=R]. */
LQ_CHECKED lq_error lq_add_creutz_ratios(lq_catalog *catalog);
LQ_CHECKED lq_error lq_add_potential(lq_catalog *catalog);

#endif
