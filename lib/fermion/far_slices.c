/* Rounding errors are local, so the residual is known to full precision on each slice. What is left
 * of it on the slices that fall short becomes a source of its own, whose solution is added. */
#include "fermion/far_slices.h"

#include "core/memory.h"
#include "kernels/fermion/combine.h"
#include "kernels/fermion/slices.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 100 };
static const double MARGIN = 0.01; /* slices this near to the limit are corrected too */

typedef struct {
    const lq_lattice *lattice;
    uint32_t slices;
    double *residual, *solution, *kept; /* for each slice; the first two are squared norms */
    double *device_kept;
    lq_spinor_field source, correction; /* made when they are first needed */
} work;

static void add_slices(const work *w, lq_sites parity, double *sums)
{
    for (uint32_t t = 0; t < w->slices; t++)
        sums[t] = (parity == LQ_EVEN ? 0 : sums[t]) + lq_sum_over_slices(w->lattice, 0, t, t + 1);
}

/* Leaves the residual in `source`, if there is one yet. */
static lq_error measure(work *w, lq_dirac *dirac, const lq_system *system)
{
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_dirac_batch batch = {LQ_DOUBLE,
                                parity,
                                .count = 1,
                                {lq_residual_member(system, parity, w->source.on[parity])}};
        LQ_TRY(lq_dirac_apply_on_parity(dirac, &batch));
        add_slices(w, parity, w->residual);
        LQ_TRY(lq_sum_squares(system->solution, parity, 1));
        add_slices(w, parity, w->solution);
    }
    return NULL;
}

/* Returns the largest ratio, and the least tolerance that a correction could need. */
static double choose_slices(work *w, double limit, double *tolerance)
{
    double worst = 0, chosen = 0, least = INFINITY;
    for (uint32_t t = 0; t < w->slices; t++) {
        double beside =
            fmax(w->solution[(t + 1) % w->slices], w->solution[(t + w->slices - 1) % w->slices]);
        double size = sqrt(fmax(w->solution[t], beside)), residual = sqrt(w->residual[t]);
        double ratio = residual < LQ_LEAST_SOURCE_NORM ? 0 : residual / size;
        w->kept[t] = ratio > MARGIN * limit;
        chosen += w->kept[t] * w->residual[t];
        worst = fmax(worst, ratio);
        least = fmin(least, size);
    }
    *tolerance = MARGIN * limit * least / sqrt(chosen);
    return worst;
}

static lq_error make_room(work *w)
{
    LQ_TRY(lq_device_allocate(w->lattice->device, w->slices * sizeof *w->kept, "a list of slices",
                              (void **)&w->device_kept));
    LQ_TRY(lq_spinor_field_create(w->lattice, LQ_DOUBLE, true, &w->source));
    return lq_spinor_field_create(w->lattice, LQ_DOUBLE, true, &w->correction);
}

static lq_error correct(work *w, lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                        lq_system *system)
{
    LQ_TRY(
        lq_device_copy(w->lattice->device, w->device_kept, w->kept, w->slices * sizeof *w->kept));
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++)
        LQ_TRY(lq_run_scale_slices(w->lattice, parity,
                                   &(lq_slice_arguments){w->source.on[parity], w->device_kept, 1}));
    lq_system rest = {.source = &w->source, .solution = &w->correction};
    LQ_TRY(lq_solve_in_the_norm(solver, dirac, stopping, &rest, 1));
    system->iterations += rest.iterations;
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_combine_arguments a = {
            LQ_DOUBLE,
            LQ_DOUBLE,
            1,
            {{system->solution->on[parity], 1, 1, {w->correction.on[parity]}, {1}}}};
        LQ_TRY(lq_run_combine(w->lattice, LQ_DOUBLE, parity, &a));
    }
    return NULL;
}

static lq_error run(work *w, lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                    lq_system *system)
{
    double limit = sqrt(stopping.tolerance), needed;
    for (int round = 0;; round++) {
        LQ_TRY(measure(w, dirac, system));
        system->slice_residual = choose_slices(w, limit, &needed);
        if (system->slice_residual <= limit || round == MOST_ROUNDS ||
            system->iterations >= stopping.max_iterations)
            return round == 0 ? NULL : lq_find_residuals(dirac, system, 1);
        lq_stopping rest = {fmin(fmax(needed, 1e-10), 0.01),
                            stopping.max_iterations - system->iterations};
        LQ_TRY(round == 0 ? make_room(w) : correct(w, solver, dirac, rest, system));
    }
}

lq_error lq_solve_far_slices(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                             lq_system *system)
{
    const lq_lattice *lattice = system->source->lattice;
    size_t slices = lattice->extents.length[LQ_TIME];
    double *sums = lq_new(3 * slices * sizeof *sums);
    work w = {lattice, (uint32_t)slices, sums, sums + slices, .kept = sums + 2 * slices};
    lq_error error = run(&w, solver, dirac, stopping, system);
    lq_spinor_field_free(&w.source);
    lq_spinor_field_free(&w.correction);
    lq_device_free(lattice->device, w.device_kept);
    free(sums);
    return error;
}
