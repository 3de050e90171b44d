/* b.M^-1 b is the maximum of 2 b.x - x.M x, and each step of conjugate gradient adds a known amount
 * to that. So x is never formed, and the error is of second order in the residual. */
#include "gauge/ghost.h"

#include "core/log.h"
#include "field/waves.h"
#include "kernels/gauge/ghost.h"

#include <math.h>
#include <string.h>

/* On the squared residual, in the norm of the preconditioner and relative to the source's. */
static const double TOLERANCE = 1e-11;

enum { MAX_ITERATIONS = 10000, WAVES_PER_MOMENTUM = 16 /* cosine and sine, in 8 components */ };

typedef struct {
    void *vectors;
    bool busy;
    size_t item; /* of the momenta */
    double weight, gathered;
    double factor; /* for the next kernel: alpha or beta */
    double rho, first_rho;
    int iterations;
} solve;

typedef struct {
    const lq_su3_field *links;
    const lq_momenta *momenta;
    double *values;
    lq_waves waves;
    solve solves[LQ_GHOST_SOURCES];

    /* The next source is number `source` of the class `item`. */
    size_t item;
    int source, class_size;
    lq_momentum equivalents[LQ_MAX_EQUIVALENTS];
    uint64_t solved, iterations;
} solver;

typedef lq_error ghost_kernel(const lq_lattice *, lq_precision, lq_sites,
                              const lq_ghost_arguments *);

static lq_error start_next_source(solver *all, solve *s)
{
    const lq_lattice *lattice = all->links->lattice;
    if (all->source == 0)
        all->class_size = lq_equivalent_momenta(all->momenta, all->momenta->items[all->item], true,
                                                all->equivalents);
    int wave = all->source / all->class_size;
    lq_ghost_source arguments = {s->vectors, {.quarters = wave % 2, .generator = wave / 2}};
    memcpy(arguments.wave.n, all->equivalents[all->source % all->class_size].n,
           sizeof arguments.wave.n);
    *s = (solve){s->vectors, true, all->item,
                 .weight = 1 / (8.0 * all->class_size * (double)lq_volume(lattice->extents))};
    lq_progress("ghost propagator: momentum %zu of %zu", all->item + 1, all->momenta->count);
    if (++all->source == WAVES_PER_MOMENTUM * all->class_size) {
        all->source = 0;
        all->item++;
    }
    return lq_run_start_ghost(lattice, all->links->precision, LQ_ALL_SITES, &arguments);
}

static lq_error run(const solver *all, ghost_kernel *kernel)
{
    lq_ghost_arguments a = {all->links->data, all->momenta->directions, .waves = all->waves.array};
    for (int i = 0; i < LQ_GHOST_SOURCES; i++) {
        a.vectors[i] = all->solves[i].busy ? all->solves[i].vectors : NULL;
        a.factors[i] = all->solves[i].factor;
    }
    return kernel(all->links->lattice, all->links->precision, LQ_ALL_SITES, &a);
}

/* Ends the solve, or finds its next direction. */
static lq_error turn(solver *all, solve *s, double rho)
{
    s->first_rho = s->iterations == 0 ? rho : s->first_rho;
    if (rho <= TOLERANCE * s->first_rho) {
        all->values[s->item] += s->weight * s->gathered;
        all->solved++;
        all->iterations += (uint64_t)s->iterations;
        s->busy = false;
        return NULL;
    }
    if (s->iterations == MAX_ITERATIONS)
        return lq_fail(
            LQ_UNCONVERGED,
            "the ghost propagator has not converged after %d iterations: the residual is %.3g",
            MAX_ITERATIONS, sqrt(rho / s->first_rho));
    s->factor = s->iterations++ == 0 ? 0 : rho / s->rho;
    s->rho = rho;
    return NULL;
}

static lq_error step(solve *s, double curvature, double slope)
{
    if (!(curvature > 0))
        return lq_fail(LQ_FAILURE, "the Faddeev-Popov operator is not positive: the field is "
                                   "not at a maximum of the gauge-fixing functional");
    s->factor = slope / curvature;
    s->gathered += s->factor * slope;
    return NULL;
}

static lq_error iterate(solver *all)
{
    const lq_lattice *lattice = all->links->lattice;
    LQ_TRY(run(all, lq_run_lower_residuals));
    LQ_TRY(lq_waves_invert_laplacian(&all->waves));
    for (int i = 0; i < LQ_GHOST_SOURCES; i++)
        if (all->solves[i].busy)
            LQ_TRY(turn(all, &all->solves[i], lq_lattice_sum(lattice, i)));
    LQ_TRY(run(all, lq_run_turn_directions));
    LQ_TRY(run(all, lq_run_faddeev_popov));
    for (int i = 0; i < LQ_GHOST_SOURCES; i++)
        if (all->solves[i].busy)
            LQ_TRY(step(&all->solves[i], lq_lattice_sum(lattice, 2 * i),
                        lq_lattice_sum(lattice, 2 * i + 1)));
    return NULL;
}

static lq_error solve_all(solver *all)
{
    for (;;) {
        bool any_busy = false;
        for (solve *s = all->solves; s < all->solves + LQ_GHOST_SOURCES; s++) {
            if (!s->busy && all->item < all->momenta->count)
                LQ_TRY(start_next_source(all, s));
            any_busy |= s->busy;
        }
        if (!any_busy)
            return NULL;
        LQ_TRY(iterate(all));
    }
}

lq_error lq_ghost_propagator(const lq_su3_field *links, const lq_momenta *momenta, double *values)
{
    const lq_lattice *lattice = links->lattice;
    solver all = {links, momenta, .values = values};
    double start = lq_seconds();
    memset(values, 0, momenta->count * sizeof *values);
    size_t size = lq_lattice_size(lattice, links->precision, 8 * LQ_GHOST_SLOTS);
    LQ_TRY(lq_device_check_memory(lattice->device, (double)size * LQ_GHOST_SOURCES,
                                  "the ghost propagator"));
    lq_error error =
        lq_waves_create(lattice, LQ_SINGLE, momenta->directions, LQ_GHOST_SOURCES, &all.waves);
    for (int i = 0; !error && i < LQ_GHOST_SOURCES; i++)
        error = lq_lattice_allocate(lattice, links->precision, 8 * LQ_GHOST_SLOTS,
                                    "the ghost propagator", &all.solves[i].vectors);
    error = error ? error : solve_all(&all);
    for (int i = 0; i < LQ_GHOST_SOURCES; i++)
        lq_device_free(lattice->device, all.solves[i].vectors);
    lq_waves_free(&all.waves);
    if (!error)
        lq_detail("ghost propagator: %.0f sources, %.1f iterations each, in %.3f s",
                  (double)all.solved, (double)all.iterations / (double)all.solved,
                  lq_seconds() - start);
    return error;
}
