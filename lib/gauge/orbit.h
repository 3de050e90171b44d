/* A search along the gauge orbit of a field: what the methods of gauge fixing work on. */
#ifndef LQ_GAUGE_ORBIT_H
#define LQ_GAUGE_ORBIT_H

#include "gauge/condition.h"
#include "kernels/gauge/fix.h"

/* Told of every so-manyth sweep, unless `report` is NULL. Watching does not change the search. */
typedef struct {
    lq_error (*report)(void *context, uint64_t sweep, double temperature,
                       const lq_gauge_condition *condition);
    void *context;
    uint64_t every;
} lq_orbit_watcher;

typedef struct {
    const lq_su3_field *links;
    lq_su3_field *g; /* of the same precision */
    lq_gauge gauge;
    lq_orbit_watcher watcher;
    uint64_t sweeps;              /* temperature steps and iterations so far */
    lq_gauge_condition condition; /* as last measured */
} lq_orbit;

/* Where a maximiser stops: at this worst_theta, or at this count of sweeps. */
typedef struct {
    double tolerance;
    uint64_t last_sweep;
} lq_orbit_goal;

lq_orbit_fields lq_orbit_view(const lq_orbit *orbit);
bool lq_orbit_at_goal(const lq_orbit *orbit, lq_orbit_goal goal);

typedef lq_error lq_local_step(const lq_lattice *, lq_precision, lq_sites,
                               const lq_fix_arguments *);

/* Runs a step on the even sites, then on the odd ones. */
LQ_CHECKED lq_error lq_orbit_sweep(const lq_orbit *orbit, lq_local_step *step,
                                   lq_fix_arguments arguments);

/* Counts a sweep, and tells the watcher if that is due. */
LQ_CHECKED lq_error lq_orbit_count(lq_orbit *orbit, double temperature);

#endif
