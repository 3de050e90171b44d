#include "gauge/relax.h"

#include <math.h>

/* A fit to the scan in share/doc/gauge-fixing.md; one long extent has a slow mode of its own. */
double lq_best_omega(lq_extents extents, lq_gauge gauge)
{
    int directions = lq_gauge_directions(gauge);
    double longest = 0, mean = 1;
    for (int mu = 0; mu < directions; mu++) {
        longest = fmax(longest, extents.length[mu]);
        mean *= pow(extents.length[mu], 1.0 / directions);
    }
    return 2 / (1 + fmin(2 * pow(mean, -1.4), 1.5 / longest));
}

/* Measuring theta costs about one iteration, so it is done less often as a run grows long. */
static uint64_t iterations_until_check(uint64_t done)
{
    return done < 128 ? 8 : done < 1024 ? done / 16 : 64;
}

lq_error lq_relax(lq_orbit *orbit, double omega, lq_orbit_goal goal)
{
    for (uint64_t first = orbit->sweeps;;) {
        LQ_TRY(lq_measure_gauge_condition(orbit->links, orbit->g, orbit->gauge, &orbit->condition));
        if (lq_orbit_at_goal(orbit, goal))
            return NULL;
        uint64_t check = orbit->sweeps + iterations_until_check(orbit->sweeps - first);
        while (orbit->sweeps < check && orbit->sweeps < goal.last_sweep) {
            LQ_TRY(lq_orbit_sweep(orbit, lq_run_relax_gauge, (lq_fix_arguments){.omega = omega}));
            LQ_TRY(lq_orbit_count(orbit, 0));
        }
    }
}
