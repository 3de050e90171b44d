#include "gauge/orbit.h"

#include "core/log.h"

#include <inttypes.h>

lq_orbit_fields lq_orbit_view(const lq_orbit *orbit)
{
    return (lq_orbit_fields){orbit->links->data, orbit->g->data, lq_gauge_directions(orbit->gauge)};
}

bool lq_orbit_at_goal(const lq_orbit *orbit, lq_orbit_goal goal)
{
    return orbit->condition.worst_theta <= goal.tolerance || orbit->sweeps >= goal.last_sweep;
}

lq_error lq_orbit_sweep(const lq_orbit *orbit, lq_local_step *step, lq_fix_arguments arguments)
{
    arguments.orbit = lq_orbit_view(orbit);
    LQ_TRY(step(orbit->g->lattice, orbit->g->precision, LQ_EVEN, &arguments));
    return step(orbit->g->lattice, orbit->g->precision, LQ_ODD, &arguments);
}

lq_error lq_orbit_count(lq_orbit *orbit, double temperature)
{
    const lq_orbit_watcher *watcher = &orbit->watcher;
    orbit->sweeps++;
    if (temperature > 0)
        lq_progress("sweep %" PRIu64 ", temperature %.4f", orbit->sweeps, temperature);
    else
        lq_progress("sweep %" PRIu64 ", theta %.2e", orbit->sweeps, orbit->condition.worst_theta);
    if (!watcher->report || orbit->sweeps % watcher->every != 0)
        return NULL;
    lq_gauge_condition condition;
    LQ_TRY(lq_measure_gauge_condition(orbit->links, orbit->g, orbit->gauge, &condition));
    return watcher->report(watcher->context, orbit->sweeps, temperature, &condition);
}
