/* Polak-Ribiere with one gradient per iteration. g always stands at a trial point, a guessed step
 * along the search direction s. The slopes at the two ends of that step locate the line's maximum,
 * and the gradient there is interpolated, which is exact once the functional is quadratic. The next
 * move goes to that maximum and on to the next trial point at once. */
#include "gauge/ascent.h"

#include "core/memory.h"
#include "field/waves.h"
#include "kernels/gauge/ascent.h"

#include <math.h>
#include <stdlib.h>

/* Steps, in units of the free field's Newton step. */
static const double FIRST_STEP = 1, LONGEST_STEP = 8;

/* How far the gradient may be extrapolated, in trial steps. */
static const double REACH = 2;

/* A search has stalled if it loses this much of the functional, or if for so many iterations
 * neither the functional nor theta sets a record. */
static const double SETBACK = 1e-3;
enum { PATIENCE = 50 };

/* The search of a part that converges by itself: the lattice, or in Coulomb gauge a time slice.
 * Delta is the gradient at the latest line maximum, and z its preconditioned form. */
typedef struct {
    double step;
    double delta_z, delta_s; /* 0 before the first step */
    double trial_z, trial_s; /* the same with the gradient at the trial point */
    double best_functional, least_theta;
    int waited;
    bool done;
} search;

static search new_search(void)
{
    return (search){.step = FIRST_STEP, .best_functional = -1, .least_theta = INFINITY};
}

struct lq_ascent {
    const lq_lattice *lattice;
    uint32_t parts, slices_per_part;
    lq_waves waves;
    void *vectors;
    search *searches;
    lq_ascent_step *steps, *device_steps;
};

size_t lq_ascent_size(const lq_lattice *lattice)
{
    return lq_lattice_size(lattice, LQ_DOUBLE, 8 * LQ_ASCENT_SLOTS) +
           lq_lattice_size(lattice, LQ_SINGLE, 2 * LQ_WAVES_PER_SITE);
}

lq_error lq_ascent_create(const lq_lattice *lattice, lq_gauge gauge, lq_ascent **created)
{
    uint32_t slices = lattice->extents.length[LQ_TIME];
    lq_ascent *ascent = *created = lq_new(sizeof *ascent);
    ascent->lattice = lattice;
    ascent->parts = gauge == LQ_COULOMB ? slices : 1;
    ascent->slices_per_part = slices / ascent->parts;
    ascent->searches = lq_new(ascent->parts * sizeof *ascent->searches);
    ascent->steps = lq_new(slices * sizeof *ascent->steps);
    LQ_TRY(lq_device_allocate(lattice->device, slices * sizeof *ascent->steps, "step lengths",
                              (void **)&ascent->device_steps));
    LQ_TRY(lq_lattice_allocate(lattice, LQ_DOUBLE, 8 * LQ_ASCENT_SLOTS, "search directions",
                               &ascent->vectors));
    return lq_waves_create(lattice, LQ_SINGLE, lq_gauge_directions(gauge), 1, &ascent->waves);
}

void lq_ascent_free(lq_ascent *ascent)
{
    if (!ascent)
        return;
    lq_waves_free(&ascent->waves);
    lq_device_free(ascent->lattice->device, ascent->vectors);
    lq_device_free(ascent->lattice->device, ascent->device_steps);
    free(ascent->steps);
    free(ascent->searches);
    free(ascent);
}

static double sum_over_part(const lq_ascent *ascent, uint32_t part, int which)
{
    uint32_t first = part * ascent->slices_per_part;
    return lq_sum_over_slices(ascent->lattice, which, first, first + ascent->slices_per_part);
}

/* `trial_trial` is the gradient at the trial point times its own preconditioned form. */
static lq_ascent_step next_step(search *s, double trial_trial)
{
    /* The line's maximum, as a multiple of the step that was tried. */
    double fall = s->delta_s - s->trial_s;
    double t = s->delta_s <= 0             ? 1
               : fall * REACH > s->delta_s ? s->delta_s / fall
                                           : REACH,
           u = 1 - t;
    double delta_z = u * u * s->delta_z + 2 * u * t * s->trial_z + t * t * trial_trial;
    double delta_old_z = u * s->delta_z + t * s->trial_z, delta_s = u * s->delta_s + t * s->trial_s;
    double beta = s->delta_z > 0 ? fmax(0, (delta_z - delta_old_z) / s->delta_z) : 0;
    lq_ascent_step next = {.keep = u, .take = t, .back = -u * s->step, .beta = beta};
    next.step = s->step = fmin(sqrt(t) * s->step, LONGEST_STEP);
    s->delta_z = delta_z;
    s->delta_s = delta_z + beta * delta_s;
    return next;
}

static lq_error move(lq_ascent *ascent, const lq_orbit *orbit, const lq_ascent_arguments *arguments)
{
    const lq_lattice *lattice = ascent->lattice;
    uint32_t slices = lattice->extents.length[LQ_TIME];
    LQ_TRY(lq_waves_invert_laplacian(&ascent->waves));
    for (uint32_t part = 0; part < ascent->parts; part++) {
        search *s = &ascent->searches[part];
        lq_ascent_step step = {0};
        if (s->done)
            *s = new_search();
        else
            step = next_step(s, sum_over_part(ascent, part, 0));
        for (uint32_t t = 0; t < ascent->slices_per_part; t++)
            ascent->steps[part * ascent->slices_per_part + t] = step;
    }
    LQ_TRY(lq_device_copy(lattice->device, ascent->device_steps, ascent->steps,
                          slices * sizeof *ascent->steps));
    return lq_run_ascend_gauge(lattice, orbit->g->precision, LQ_ALL_SITES, arguments);
}

/* Takes in the sums of the gradient kernel. False if the part has stalled. */
static bool observe(const lq_ascent *ascent, uint32_t part, lq_gauge gauge, double tolerance)
{
    search *s = &ascent->searches[part];
    uint32_t first = part * ascent->slices_per_part;
    lq_gauge_condition now =
        lq_condition_of_slices(ascent->lattice, gauge, first, first + ascent->slices_per_part);
    s->trial_z = sum_over_part(ascent, part, LQ_SUM_DELTA_Z);
    s->trial_s = sum_over_part(ascent, part, LQ_SUM_DELTA_S);
    s->done = now.theta <= tolerance;
    s->waited =
        now.theta < s->least_theta || now.functional > s->best_functional ? 0 : s->waited + 1;
    s->least_theta = fmin(s->least_theta, now.theta);
    s->best_functional = fmax(s->best_functional, now.functional);
    return s->waited < PATIENCE && now.functional > s->best_functional - SETBACK;
}

lq_error lq_ascend(lq_ascent *ascent, lq_orbit *orbit, lq_orbit_goal goal)
{
    const lq_lattice *lattice = ascent->lattice;
    lq_ascent_arguments arguments = {lq_orbit_view(orbit), ascent->vectors, ascent->waves.array,
                                     ascent->device_steps};
    for (uint32_t part = 0; part < ascent->parts; part++)
        ascent->searches[part] = new_search();
    LQ_TRY(lq_device_zero(lattice->device, ascent->vectors,
                          lq_lattice_size(lattice, orbit->g->precision, 8 * LQ_ASCENT_SLOTS)));

    for (;;) {
        LQ_TRY(lq_run_gauge_gradient(lattice, orbit->g->precision, LQ_ALL_SITES, &arguments));
        LQ_TRY(lq_condition_from_sums(lattice, orbit->gauge, &orbit->condition));
        bool advancing = true;
        for (uint32_t part = 0; part < ascent->parts; part++)
            advancing &= observe(ascent, part, orbit->gauge, goal.tolerance);
        if (lq_orbit_at_goal(orbit, goal) || !advancing)
            return NULL;
        LQ_TRY(move(ascent, orbit, &arguments));
        LQ_TRY(lq_orbit_count(orbit, 0));
    }
}
