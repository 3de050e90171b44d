/* With S the operator of series.h on the odd sites, a step is
 *
 *     p = S^+ r + beta p,    alpha = |r|^2 / |p|^2,    r -= alpha S p,    x += alpha p,
 *
 * and the solution is the series times x. Each product with S ends in a kernel that also adds the
 * vector and takes the norm. The next product begins while the host waits for that norm. */
#include "fermion/craig.h"

#include "core/log.h"
#include "kernels/fermion/combine.h"

#include <inttypes.h>
#include <math.h>

enum { RING = LQ_CRAIG_RING, MOST_MISSES = 3 };
_Static_assert((int)RING <= (int)LQ_MAX_TERMS, "one kernel empties the ring");

static const double INNER_NORM = 1e8;    /* of a source: puts every |r|^2 in the range of floats */
static const double UPDATE_AFTER = 0.02; /* the fall of the residual between reliable updates */
static const double UPDATE_AT_ONCE = 1e-3; /* the fall that cannot wait for the ring to fill */
static const double LARGEST_GAP = 2;  /* by which the true residual may exceed the iterated one */
static const double SMOOTH_FROM = 30; /* times the tolerance */
static const double AIM = 0.98;       /* times the tolerance, to leave room for that gap */

/* One system. Norms are squared, and like the vectors of the inner precision are divided by `unit`.
 *
 * The mean of the iterates, weighted by 1 / |r|^2, has the least residual in their span, whose
 * square is 1 / the sum of the weights. It is x - lag, and converges some 10% sooner than x. */
typedef struct {
    lq_system *system;
    void *true_residual, *r, *even, *lag, *ring[RING];
    double unit, target;
    double norm, norm_before, updated; /* the last is that at the latest reliable update */
    double travelled;                  /* by x since then */
    double weights;                    /* 0 until smoothing starts */
    lq_combination step, lag_step;     /* what the sum and lag still lack */
    int newest, misses;
    bool restarts, ends, drifted;
} chain;

typedef struct {
    chain *at[LQ_MAX_BATCH];
    int count;
} chains;

lq_precision lq_sum_precision(lq_precision inner)
{
    return inner == LQ_DOUBLE ? LQ_DOUBLE : LQ_SINGLE;
}

bool lq_is_beyond_precision(lq_precision precision, double travelled, double residual)
{
    static const double rounding[] = {
        [LQ_DOUBLE] = 0x1p-53, [LQ_SINGLE] = 0x1p-24, [LQ_HALF] = 0x1p-15};
    const double LARGEST_SHARE = 0.2;
    return !(rounding[precision] * sqrt(travelled) <= LARGEST_SHARE * sqrt(residual));
}

size_t lq_craig_size(const lq_lattice *lattice, lq_precision precision)
{
    return lq_spinor_parity_size(lattice, LQ_DOUBLE) +
           lq_spinor_parity_size(lattice, lq_sum_precision(precision)) +
           (RING + 3) * lq_spinor_parity_size(lattice, precision);
}

static const lq_lattice *lattice_of(const lq_craig_stage *stage)
{
    return stage->dirac->gauge->lattice;
}

static void restart(chain *c)
{
    c->restarts = true;
    c->weights = 0;
    c->lag_step = (lq_combination){.out = c->lag};
}

static chain new_chain(const lq_craig_stage *stage, lq_system *system, char *memory)
{
    size_t size = lq_spinor_parity_size(lattice_of(stage), stage->precision);
    char *sum = memory + lq_spinor_parity_size(lattice_of(stage), LQ_DOUBLE);
    char *inner =
        sum + lq_spinor_parity_size(lattice_of(stage), lq_sum_precision(stage->precision));
    chain c = {system,
               memory,
               inner,
               inner + size,
               inner + 2 * size,
               .unit = system->source_norm / INNER_NORM,
               .target = pow(stage->stopping.tolerance * INNER_NORM, 2),
               .step = {sum}};
    for (int i = 0; i < RING; i++)
        c.ring[i] = inner + (3 + i) * size;
    restart(&c);
    return c;
}

static void add_term(lq_combination *sum, const void *spinor, double factor)
{
    sum->spinors[sum->terms] = spinor;
    sum->factors[sum->terms++] = factor;
}

static void take_step(chain *c, double alpha, double norm)
{
    c->restarts = false;
    c->travelled += alpha * c->norm; /* the directions are orthogonal */
    c->norm_before = c->norm;
    c->norm = norm;
    add_term(&c->step, c->ring[c->newest], alpha);
    if (c->weights == 0 && c->norm_before > SMOOTH_FROM * SMOOTH_FROM * c->target)
        return;
    double earlier = c->weights > 0 ? c->weights : 1 / c->norm_before;
    c->weights = earlier + 1 / norm;
    add_term(&c->lag_step, c->ring[c->newest], alpha);
    c->lag_step.kept *= earlier / c->weights;
    for (int i = 0; i < c->lag_step.terms; i++)
        c->lag_step.factors[i] *= earlier / c->weights;
}

static lq_error begin_product(const lq_craig_stage *stage, const chains *some, bool adjoint)
{
    lq_dirac_batch batch = {stage->precision, LQ_ODD, adjoint, .count = some->count};
    for (int i = 0; i < some->count; i++) {
        const chain *c = some->at[i];
        batch.members[i] =
            (lq_dirac_member){.in = c->even, .own = adjoint ? c->r : c->ring[c->newest]};
    }
    return some->count > 0 ? lq_dirac_begin_schur(stage->dirac, &batch, NULL) : NULL;
}

static lq_error end_product(const lq_craig_stage *stage, const chains *active,
                            const lq_dirac_batch *batch)
{
    void *spare[LQ_MAX_BATCH];
    for (int i = 0; i < active->count; i++)
        spare[i] = active->at[i]->true_residual;
    LQ_TRY(lq_series_end_product(stage->dirac, stage->terms, batch, spare));
    LQ_TRY(begin_product(stage, active, !batch->adjoint));
    return lq_lattice_await_sums(lattice_of(stage));
}

static lq_error iterate(const lq_craig_stage *stage, const chains *active)
{
    lq_dirac_batch batch = {stage->precision, LQ_ODD, true, active->count, .defers_sums = true};
    for (int i = 0; i < active->count; i++) {
        chain *c = active->at[i];
        const void *before = c->restarts ? NULL : c->ring[c->newest];
        c->newest = (c->newest + 1) % RING;
        batch.members[i] = (lq_dirac_member){
            c->ring[c->newest], c->even, c->r, before, before ? c->norm / c->norm_before : 0, 1};
    }
    LQ_TRY(end_product(stage, active, &batch));

    batch.adjoint = false;
    for (int i = 0; i < active->count; i++) {
        chain *c = active->at[i];
        double alpha = c->norm / lq_lattice_sum(lattice_of(stage), i);
        batch.members[i] = (lq_dirac_member){c->r, c->even, c->ring[c->newest], c->r, 1, -alpha};
    }
    LQ_TRY(end_product(stage, active, &batch));

    for (int i = 0; i < active->count; i++) {
        chain *c = active->at[i];
        double alpha = -batch.members[i].factor, norm = lq_lattice_sum(lattice_of(stage), i);
        c->drifted = !(alpha > 0 && isfinite(alpha) && isfinite(norm));
        if (!c->drifted) {
            take_step(c, alpha, norm);
            c->system->iterations += (uint64_t)stage->terms;
        }
        c->drifted |= lq_is_beyond_precision(stage->precision, c->travelled, c->updated);
        c->ends = c->drifted || c->norm == 0 || c->weights * c->target * AIM * AIM >= 1 ||
                  c->system->iterations >= stage->stopping.max_iterations;
    }
    return NULL;
}

/* Leaves `sum` with nothing to add. */
static void hand_over(lq_combination *sum, lq_combine_arguments *a)
{
    if (sum->terms == 0)
        return;
    a->members[a->count++] = *sum;
    *sum = (lq_combination){sum->out, 1, .terms = 0};
}

static lq_error combine(const lq_craig_stage *stage, const lq_combine_arguments *a)
{
    lq_precision kernel = a->out_precision == LQ_DOUBLE ? LQ_DOUBLE : a->term_precision;
    return a->count > 0 ? lq_run_combine(lattice_of(stage), kernel, LQ_ODD, a) : NULL;
}

static lq_error empty_rings(const lq_craig_stage *stage, const chains *some)
{
    lq_combine_arguments steps = {lq_sum_precision(stage->precision), stage->precision, .count = 0};
    lq_combine_arguments lags = {stage->precision, stage->precision, .count = 0};
    for (int i = 0; i < some->count; i++) {
        hand_over(&some->at[i]->step, &steps);
        hand_over(&some->at[i]->lag_step, &lags);
    }
    LQ_TRY(combine(stage, &steps));
    return combine(stage, &lags);
}

/* Adds the series times their sums to the solutions. */
static lq_error add_sums(const lq_craig_stage *stage, const chains *some)
{
    lq_combine_arguments a = {LQ_DOUBLE, lq_sum_precision(stage->precision), .count = some->count};
    lq_system *systems[LQ_MAX_BATCH];
    void *sums[LQ_MAX_BATCH];
    for (int i = 0; i < some->count; i++) {
        const chain *c = some->at[i];
        systems[i] = c->system;
        sums[i] = c->step.out;
        a.members[i] =
            (lq_combination){c->system->solution->on[LQ_ODD], 1, 1, {sums[i]}, {c->unit}};
    }
    for (int term = 0; a.count > 0 && term < stage->terms; term++) {
        if (term > 0)
            LQ_TRY(lq_series_next_term(stage->dirac, a.term_precision, systems, a.count, sums));
        LQ_TRY(combine(stage, &a));
    }
    return NULL;
}

/* Brings the solutions up to date, and smooths those that end. */
static lq_error catch_up(const lq_craig_stage *stage, const chains *due)
{
    lq_combine_arguments smoothing = {lq_sum_precision(stage->precision), stage->precision,
                                      .count = 0};
    chains moved = {0};
    LQ_TRY(empty_rings(stage, due));
    for (int i = 0; i < due->count; i++) {
        chain *c = due->at[i];
        if (c->ends && c->weights > 0) {
            add_term(&c->step, c->lag, -1);
            hand_over(&c->step, &smoothing);
        }
        if (c->step.kept != 0)
            moved.at[moved.count++] = c;
        c->step.kept = 0;
    }
    LQ_TRY(combine(stage, &smoothing));
    return add_sums(stage, &moved);
}

/* The reliable update: replaces r by the true residual. */
static lq_error update(const lq_craig_stage *stage, const chains *due)
{
    lq_combine_arguments narrowing = {stage->precision, LQ_DOUBLE, .count = due->count};
    lq_system *systems[LQ_MAX_BATCH];
    void *residuals[LQ_MAX_BATCH];
    for (int i = 0; i < due->count; i++) {
        const chain *c = due->at[i];
        systems[i] = c->system;
        residuals[i] = c->true_residual;
        narrowing.members[i] = (lq_combination){c->r, 0, 1, {c->true_residual}, {1 / c->unit}};
    }
    LQ_TRY(lq_complete_solutions(stage->dirac, systems, due->count, residuals));
    LQ_TRY(combine(stage, &narrowing));
    for (int i = 0; i < due->count; i++) {
        chain *c = due->at[i];
        double norm = lq_lattice_sum(lattice_of(stage), i);
        c->drifted |=
            !isfinite(norm) || (!c->restarts && norm > LARGEST_GAP * LARGEST_GAP * c->norm);
        c->norm = c->updated = norm;
        c->travelled = 0;
        if (c->ends) {
            c->drifted |= ++c->misses == MOST_MISSES;
            restart(c);
        }
    }
    return NULL;
}

/* Those that go on after an update have a new r, whose product begins again. */
static lq_error drop_finished(const lq_craig_stage *stage, const chains *updated, chains *active)
{
    chains left = {0}, renewed = {0};
    for (int i = 0, next = 0; i < active->count; i++) {
        chain *c = active->at[i];
        if (next < updated->count && updated->at[next] == c) {
            next++;
            if (c->drifted || c->system->residual <= stage->stopping.tolerance ||
                c->system->iterations >= stage->stopping.max_iterations)
                continue;
            renewed.at[renewed.count++] = c;
        }
        left.at[left.count++] = c;
    }
    *active = left;
    return begin_product(stage, &renewed, true);
}

static lq_error review(const lq_craig_stage *stage, bool ring_is_full, chains *active)
{
    chains due = {0};
    for (int i = 0; i < active->count; i++) {
        chain *c = active->at[i];
        double fall = ring_is_full ? UPDATE_AFTER : UPDATE_AT_ONCE;
        if (c->ends || c->norm < fall * fall * c->updated)
            due.at[due.count++] = c;
    }
    if (ring_is_full)
        LQ_TRY(empty_rings(stage, active));
    if (due.count > 0) {
        LQ_TRY(catch_up(stage, &due));
        LQ_TRY(update(stage, &due));
    }
    return drop_finished(stage, &due, active);
}

lq_error lq_craig(lq_craig_stage stage, lq_system *const *systems, int count)
{
    chain all[LQ_MAX_BATCH];
    chains active = {.count = count};
    for (int i = 0; i < count; i++) {
        char *memory =
            (char *)stage.memory + i * lq_craig_size(lattice_of(&stage), stage.precision);
        all[i] = new_chain(&stage, systems[i], memory);
        active.at[i] = &all[i];
    }
    chains started = active;
    LQ_TRY(update(&stage, &started));
    LQ_TRY(drop_finished(&stage, &started, &active));
    for (uint64_t round = 1; active.count > 0; round++) {
        lq_progress("iteration %" PRIu64 ", residual %.1e", active.at[0]->system->iterations,
                    sqrt(active.at[0]->norm) / INNER_NORM);
        LQ_TRY(iterate(&stage, &active));
        LQ_TRY(review(&stage, round % RING == 0, &active));
    }
    return NULL;
}
