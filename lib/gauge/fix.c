#include "gauge/fix.h"

#include "gauge/relax.h"
#include "gauge/transform.h"

#include <inttypes.h>
#include <math.h>

const char *const lq_fix_method_names[] = {"auto", "fourier", "overrelax", "hybrid", NULL};

/* Leaves room for the rounding of the transformed links. */
static const double MARGIN = 0.99;

/* Sweeps of overrelaxation: those that make a field smooth enough for conjugate gradient, and
 * those that follow its first stall, doubled for each later one. */
enum { SMOOTHING = 12, FIRST_RESCUE = 64 };

size_t lq_fixer_size(const lq_lattice *lattice, const lq_fix_settings *settings)
{
    return lq_lattice_size(lattice, LQ_DOUBLE, 12) +
           lq_lattice_size(lattice, LQ_SINGLE, 12 * (1 + LQ_DIRECTIONS)) +
           (settings->method == LQ_OVERRELAX ? 0 : lq_ascent_size(lattice));
}

lq_error lq_fixer_create(const lq_lattice *lattice, const lq_fix_settings *settings,
                         lq_fixer *fixer)
{
    *fixer = (lq_fixer){.settings = *settings};
    if (settings->method == LQ_AUTO)
        fixer->settings.method = lattice->device == LQ_CPU ? LQ_FOURIER : LQ_HYBRID;
    if (isnan(settings->omega))
        fixer->settings.omega = lq_best_omega(lattice->extents, settings->gauge);
    LQ_TRY(lq_su3_field_create(lattice, LQ_DOUBLE, 1, &fixer->g));
    LQ_TRY(lq_su3_field_create(lattice, LQ_SINGLE, 1, &fixer->rough_g));
    return lq_su3_field_create(lattice, LQ_SINGLE, LQ_DIRECTIONS, &fixer->rough_links);
}

void lq_fixer_free(lq_fixer *fixer)
{
    lq_ascent_free(fixer->ascent);
    lq_su3_field_free(&fixer->rough_links);
    lq_su3_field_free(&fixer->rough_g);
    lq_su3_field_free(&fixer->g);
    *fixer = (lq_fixer){0};
}

static lq_orbit_goal at_most(const lq_orbit *orbit, lq_orbit_goal goal, uint64_t sweeps)
{
    if (sweeps < goal.last_sweep - orbit->sweeps)
        goal.last_sweep = orbit->sweeps + sweeps;
    return goal;
}

/* At best, a sweep lowers ln theta by 2 (2 - omega). This is six times what that would need. */
static uint64_t patience_with_overrelaxation(double omega)
{
    return (uint64_t)(100 / (2 - omega));
}

static lq_error maximise(lq_fixer *fixer, lq_orbit *orbit, lq_orbit_goal goal,
                         lq_fix_result *result)
{
    const lq_fix_settings *settings = &fixer->settings;
    const uint64_t first_sweeps[] = {
        [LQ_HYBRID] = result->stalls ? 0 : patience_with_overrelaxation(settings->omega),
        [LQ_FOURIER] = orbit->g->precision == LQ_SINGLE ? SMOOTHING : 0,
        [LQ_OVERRELAX] = UINT64_MAX};
    LQ_TRY(lq_relax(orbit, settings->omega, at_most(orbit, goal, first_sweeps[settings->method])));
    if (lq_orbit_at_goal(orbit, goal))
        return NULL;
    result->stalls += settings->method == LQ_HYBRID && result->stalls == 0;
    if (!fixer->ascent)
        LQ_TRY(lq_ascent_create(orbit->g->lattice, settings->gauge, &fixer->ascent));
    for (uint64_t rescue = FIRST_RESCUE;; rescue *= 2) {
        LQ_TRY(lq_ascend(fixer->ascent, orbit, goal));
        if (lq_orbit_at_goal(orbit, goal))
            return NULL;
        result->stalls++;
        LQ_TRY(lq_relax(orbit, settings->omega, at_most(orbit, goal, rescue)));
    }
}

/* Rounding in single precision holds theta near 3e-13, and overrelaxation piles that up. */
static double single_precision_reach(const lq_fix_settings *settings)
{
    return 1e-11 / (settings->method == LQ_FOURIER ? 1 : 2 - settings->omega);
}

static lq_error search_roughly(lq_fixer *fixer, lq_orbit *orbit, lq_orbit_goal goal, uint64_t key,
                               lq_fix_result *result)
{
    goal.tolerance = fmax(goal.tolerance, single_precision_reach(&fixer->settings));
    LQ_TRY(lq_anneal(orbit, &fixer->settings.annealing, key));
    return maximise(fixer, orbit, goal, result);
}

static lq_error check_converged(const lq_fix_settings *settings, const lq_fix_result *result)
{
    if (result->condition.worst_theta <= settings->tolerance)
        return NULL;
    return lq_fail(LQ_UNCONVERGED,
                   "not converged after %" PRIu64 " iterations: theta is %.3g, the tolerance %.3g",
                   result->iterations, result->condition.worst_theta, settings->tolerance);
}

lq_error lq_fix_gauge(lq_fixer *fixer, lq_su3_field *links, bool random_start, uint64_t key,
                      lq_fix_result *result)
{
    const lq_fix_settings *settings = &fixer->settings;
    const lq_orbit_watcher *watcher = &settings->watcher;
    uint64_t annealed = settings->annealing.steps;
    lq_orbit_goal goal = {MARGIN * settings->tolerance, annealed + settings->max_iterations};
    lq_orbit orbit = {&fixer->rough_links, &fixer->rough_g, settings->gauge, .watcher = *watcher};
    *result = (lq_fix_result){0};

    LQ_TRY(lq_su3_field_copy(&fixer->rough_links, links));
    LQ_TRY(random_start ? lq_su3_field_set_random(orbit.g, key) : lq_su3_field_set_unit(orbit.g));
    LQ_TRY(search_roughly(fixer, &orbit, goal, key, result));
    result->single_iterations = orbit.sweeps - annealed;

    LQ_TRY(lq_su3_field_copy(&fixer->g, orbit.g));
    orbit.links = links;
    orbit.g = &fixer->g;
    LQ_TRY(maximise(fixer, &orbit, goal, result));
    result->iterations = orbit.sweeps - annealed;

    LQ_TRY(lq_transform_links(links, &fixer->g));
    LQ_TRY(lq_measure_gauge_condition(links, NULL, settings->gauge, &result->condition));
    if (watcher->report && (orbit.sweeps == 0 || orbit.sweeps % watcher->every != 0))
        LQ_TRY(watcher->report(watcher->context, orbit.sweeps, 0, &result->condition));
    return check_converged(settings, result);
}
