/* Maximises the gauge-fixing functional by overrelaxation, which never lowers it. */
#ifndef LQ_GAUGE_RELAX_H
#define LQ_GAUGE_RELAX_H

#include "gauge/orbit.h"

/* The omega that converges fastest on thermalised fields of these extents. */
double lq_best_omega(lq_extents extents, lq_gauge gauge);

/* Goes on to the goal, and leaves the condition measured. 1 <= omega < 2. */
LQ_CHECKED lq_error lq_relax(lq_orbit *orbit, double omega, lq_orbit_goal goal);

#endif
