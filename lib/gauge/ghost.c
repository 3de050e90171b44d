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
    double alpha, rho, first_rho;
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

static lq_error start_next_source(solver *all, solve *s)
{
    const lq_lattice *lattice = all->links->lattice;
    if (all->source == 0)
        all->class_size = lq_equivalent_momenta(all->momenta, all->momenta->items[all->item], true,
                                                all->equivalents);
    int wave = all->source / all->class_size;
    lq_ghost_arguments arguments = {s->vectors,
                                    .source = {.quarters = wave % 2, .generator = wave / 2}};
    memcpy(arguments.source.n, all->equivalents[all->source % all->class_size].n,
           sizeof arguments.source.n);
    *s = (solve){s->vectors, true, all->item,
                 .weight = 1 / (8.0 * all->class_size * (double)lq_volume(lattice->extents))};
    lq_progress("ghost propagator: momentum %zu of %zu", all->item + 1, all->momenta->count);
    if (++all->source == WAVES_PER_MOMENTUM * all->class_size) {
        all->source = 0;
        all->item++;
    }
    return lq_run_start_ghost(lattice, all->links->precision, LQ_ALL_SITES, &arguments);
}

/* Finishes the last step, and ends the solve or finds its next direction. */
static lq_error turn(solver *all, solve *s)
{
    const lq_lattice *lattice = all->links->lattice;
    lq_ghost_arguments arguments = {s->vectors, all->waves.array, .factor = s->alpha};
    LQ_TRY(lq_run_lower_residual(lattice, all->links->precision, LQ_ALL_SITES, &arguments));
    LQ_TRY(lq_waves_invert_laplacian(&all->waves));
    double rho = lq_lattice_sum(lattice, 0);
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
    arguments.factor = s->iterations++ == 0 ? 0 : rho / s->rho;
    s->rho = rho;
    return lq_run_turn_direction(lattice, all->links->precision, LQ_ALL_SITES, &arguments);
}

static lq_error step(solver *all, const lq_faddeev_popov_arguments *arguments)
{
    const lq_lattice *lattice = all->links->lattice;
    LQ_TRY(lq_run_faddeev_popov(lattice, all->links->precision, LQ_ALL_SITES, arguments));
    for (int i = 0; i < LQ_GHOST_SOURCES; i++) {
        solve *s = &all->solves[i];
        if (!s->busy)
            continue;
        double curvature = lq_lattice_sum(lattice, 2 * i),
               slope = lq_lattice_sum(lattice, 2 * i + 1);
        if (!(curvature > 0))
            return lq_fail(LQ_FAILURE, "the Faddeev-Popov operator is not positive: the field is "
                                       "not at a maximum of the gauge-fixing functional");
        s->alpha = slope / curvature;
        s->gathered += s->alpha * slope;
    }
    return NULL;
}

static lq_error solve_all(solver *all)
{
    for (;;) {
        lq_faddeev_popov_arguments arguments = {all->links->data,
                                                .directions = all->momenta->directions};
        bool any_busy = false;
        for (int i = 0; i < LQ_GHOST_SOURCES; i++) {
            solve *s = &all->solves[i];
            if (s->busy)
                LQ_TRY(turn(all, s));
            while (!s->busy && all->item < all->momenta->count) {
                LQ_TRY(start_next_source(all, s));
                LQ_TRY(turn(all, s));
            }
            arguments.vectors[i] = s->busy ? s->vectors : NULL;
            any_busy |= s->busy;
        }
        if (!any_busy)
            return NULL;
        LQ_TRY(step(all, &arguments));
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
    lq_error error = lq_waves_create(lattice, LQ_SINGLE, momenta->directions, &all.waves);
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
