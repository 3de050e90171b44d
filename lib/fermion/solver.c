#include "fermion/solver.h"

#include "fermion/far_slices.h"
#include "kernels/fermion/combine.h"

#include <math.h>

lq_error lq_sum_squares(const lq_spinor_field *field, lq_sites parity, double factor)
{
    lq_combine_arguments a = {
        LQ_DOUBLE, LQ_DOUBLE, 1, {{.terms = 1, {field->on[parity]}, {factor}}}};
    return lq_run_combine(field->lattice, LQ_DOUBLE, parity, &a);
}

static lq_error norm_of_multiple(const lq_spinor_field *field, double factor, double *norm)
{
    double sum = 0;
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        LQ_TRY(lq_sum_squares(field, parity, factor));
        sum += lq_lattice_sum(field->lattice, 0);
    }
    *norm = sqrt(sum);
    return NULL;
}

static lq_error start(lq_system *system)
{
    const lq_lattice *lattice = system->source->lattice;
    size_t size = lq_spinor_parity_size(lattice, LQ_DOUBLE);
    LQ_TRY(lq_device_zero(lattice->device, system->solution->on[LQ_EVEN], 2 * size));
    system->iterations = 0;
    LQ_TRY(norm_of_multiple(system->source, 1, &system->source_norm));
    if (system->source_norm >= LQ_LEAST_SOURCE_NORM &&
        system->source_norm <= LQ_LARGEST_SOURCE_NORM)
        return NULL;
    double magnified; /* so that no square underflows */
    LQ_TRY(norm_of_multiple(system->source, 1e300, &magnified));
    return magnified == 0 ? NULL
                          : lq_fail(LQ_FAILURE, "the norm of a source is not between %g and %g",
                                    LQ_LEAST_SOURCE_NORM, LQ_LARGEST_SOURCE_NORM);
}

lq_error lq_solve_in_the_norm(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                              lq_system *systems, int count)
{
    lq_system *unsolved[LQ_MAX_BATCH];
    int left = 0;
    for (int i = 0; i < count; i++) {
        LQ_TRY(start(&systems[i]));
        if (systems[i].source_norm > 0)
            unsolved[left++] = &systems[i];
    }
    if (left > 0)
        LQ_TRY(solver->improve(solver, dirac, stopping, unsolved, left));
    return lq_find_residuals(dirac, systems, count);
}

lq_error lq_solve(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping, lq_system *systems,
                  int count)
{
    /* A correction on some slices may add up to half a per cent to the residual of all. */
    lq_stopping first = {0.99 * stopping.tolerance, stopping.max_iterations};
    LQ_TRY(lq_solve_in_the_norm(solver, dirac, first, systems, count));
    for (lq_system *system = systems; system < systems + count; system++) {
        /* Near the limit of doubles, the even sites add to what the method sees on the odd ones. */
        if (system->residual > stopping.tolerance && system->iterations < stopping.max_iterations) {
            LQ_TRY(solver->improve(solver, dirac,
                                   (lq_stopping){stopping.tolerance / 2, stopping.max_iterations},
                                   &system, 1));
            LQ_TRY(lq_find_residuals(dirac, system, 1));
        }
        if (system->residual <= stopping.tolerance)
            LQ_TRY(lq_solve_far_slices(solver, dirac, stopping, system));
    }
    return NULL;
}

lq_dirac_member lq_residual_member(const lq_system *system, lq_sites parity, void *out)
{
    void *const *x = system->solution->on;
    return (lq_dirac_member){out, x[!parity], x[parity], system->source->on[parity], 1, -1};
}

lq_error lq_find_residuals(lq_dirac *dirac, lq_system *systems, int count)
{
    double squares[LQ_MAX_BATCH] = {0};
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_dirac_batch batch = {LQ_DOUBLE, parity, .count = count};
        for (int i = 0; i < count; i++)
            batch.members[i] = lq_residual_member(&systems[i], parity, NULL);
        LQ_TRY(lq_dirac_apply_on_parity(dirac, &batch));
        for (int i = 0; i < count; i++)
            squares[i] += lq_lattice_sum(dirac->gauge->lattice, i);
    }
    for (int i = 0; i < count; i++)
        systems[i].residual = squares[i] == 0 ? 0 : sqrt(squares[i]) / systems[i].source_norm;
    return NULL;
}

lq_error lq_complete_solutions(lq_dirac *dirac, lq_system *const *systems, int count,
                               void *const *residuals)
{
    lq_dirac_batch batch = {LQ_DOUBLE, LQ_ODD, .count = count};
    const void *even_sources[LQ_MAX_BATCH] = {NULL};
    for (int i = 0; i < count; i++) {
        even_sources[i] = systems[i]->source->on[LQ_EVEN];
        batch.members[i] = lq_residual_member(systems[i], LQ_ODD, residuals[i]);
    }
    LQ_TRY(lq_dirac_apply_schur(dirac, &batch, even_sources));
    for (int i = 0; i < count; i++)
        systems[i]->residual =
            sqrt(lq_lattice_sum(dirac->gauge->lattice, i)) / systems[i]->source_norm;
    return NULL;
}
