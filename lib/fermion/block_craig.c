/* W spans the residuals and P the directions. With G = W^+ W and H = P^+ P, a step is
 *
 *     P = S^+ W - P H^-1 G,    W = S P - W G^-1 H,
 *
 * the bidiagonalisation of Golub and Kahan. Neither product with S is multiplied by a matrix, so
 * each line ends in one kernel. The residuals are W C F, where F was their size at the latest
 * reliable update; a step adds P A to Y, with A = H^-1 G C, and C becomes -A. Each update
 * adds the series times Y F to x.
 *
 * Residuals become nearly dependent as they converge. That shows only in F, in double precision: W
 * is made orthonormal whenever it strays, so 16 bits hold each of its directions equally well. */
#include "fermion/block_craig.h"

#include "core/log.h"
#include "core/memory.h"
#include "fermion/columns.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { RING = LQ_CRAIG_RING, MOST_MISSES = 3, TRIAL = 12 };
_Static_assert((int)RING <= (int)LQ_MAX_MIXTURES, "one kernel empties the ring");

static const double UPDATE_AFTER = 0.05; /* the fall of the residuals between reliable updates */
static const double LARGEST_GAP = 2;     /* by which true residuals may exceed the iterated ones */
static const double STRAYED = 2, DEPENDENT = 1e4; /* conditions of a Gram matrix */
static const double LONGEST = 1e18;               /* of |W|^2 and its inverse, to stay in range */
static const double QUICK = 1e-2;                 /* a residual after TRIAL iterations */

typedef struct {
    lq_craig_stage stage;
    const lq_lattice *lattice;
    lq_system *const *systems;
    int count;

    lq_spinor_columns x, true_residual, y, even, w, spare, ring[RING];
    void *gram_work;
    lq_square steps[RING]; /* A for the directions in the ring, from the first one on */
    int waiting, newest;   /* steps that Y lacks, and the place of P */
    bool y_is_zero, has_direction, gives_up;

    lq_square g, g_inverse, h_inverse, c, f;
    lq_square g_at_update;
    double travelled; /* |Y|^2 */
    lq_square beta;   /* -H^-1 G, for the next direction */
} block;

size_t lq_block_craig_size(const lq_lattice *lattice, lq_precision precision, int count)
{
    return LQ_GRAM_WORK_SIZE + count * lq_craig_size(lattice, precision);
}

static lq_spinor_columns take_columns(const block *b, lq_precision precision, char **memory)
{
    lq_spinor_columns columns = {.precision = precision};
    for (int i = 0; i < b->count; i++, *memory += lq_spinor_parity_size(b->lattice, precision))
        columns.at[i] = *memory;
    return columns;
}

static void lay_out(block *b)
{
    char *memory = b->stage.memory;
    b->true_residual = take_columns(b, LQ_DOUBLE, &memory);
    b->y = take_columns(b, lq_sum_precision(b->stage.precision), &memory);
    b->even = take_columns(b, b->stage.precision, &memory);
    b->w = take_columns(b, b->stage.precision, &memory);
    b->spare = take_columns(b, b->stage.precision, &memory);
    for (int i = 0; i < RING; i++)
        b->ring[i] = take_columns(b, b->stage.precision, &memory);
    b->gram_work = memory;
    for (int i = 0; i < b->count; i++)
        b->x.at[i] = b->systems[i]->solution->on[LQ_ODD];
}

/* 1 for a multiple of the unit matrix, and more for any other that is positive. */
static double condition(const lq_square *gram, const lq_square *inverse)
{
    return lq_square_trace(*gram) * lq_square_trace(*inverse) / (gram->side * gram->side);
}

static lq_error find_gram(block *b, const lq_spinor_columns *columns, lq_square *gram,
                          lq_square *inverse)
{
    LQ_TRY(lq_gram_of_columns(b->lattice, columns, b->count, b->gram_work, gram));
    *inverse = lq_square_inverse(*gram);
    b->gives_up |= !(condition(gram, inverse) > 0.5 && condition(gram, inverse) < DEPENDENT);
    return NULL;
}

static void take_spare_as_w(block *b)
{
    lq_spinor_columns old = b->w;
    b->w = b->spare;
    b->spare = old;
}

static lq_error straighten(block *b)
{
    double length = lq_square_trace(b->g);
    if (condition(&b->g, &b->g_inverse) < STRAYED && length < LONGEST && length > 1 / LONGEST)
        return NULL;
    lq_square root = lq_square_root(b->g), basis = lq_square_inverse(root);
    LQ_TRY(lq_mix_columns(b->lattice, &b->spare, false, 1, &b->w, &basis));
    take_spare_as_w(b);
    b->c = lq_square_product(root, b->c);
    b->beta = lq_square_product(b->beta, basis);
    b->g = b->g_inverse = lq_square_unit(b->count);
    return NULL;
}

/* out = S in + added factors, or the same with the adjoint */
static lq_error apply(block *b, bool adjoint, const lq_spinor_columns *out,
                      const lq_spinor_columns *in, const lq_spinor_columns *added,
                      const lq_square *factors)
{
    lq_mixture mixture = lq_mixture_of(added, factors, b->stage.precision);
    lq_dirac_batch batch = {b->stage.precision, LQ_ODD, adjoint, b->count, .mixture = &mixture};
    for (int i = 0; i < b->count; i++)
        batch.members[i] = (lq_dirac_member){out->at[i], b->even.at[i], in->at[i], .factor = 1};
    LQ_TRY(lq_dirac_begin_schur(b->stage.dirac, &batch, NULL));
    return lq_series_end_product(b->stage.dirac, b->stage.terms, &batch, b->true_residual.at);
}

static lq_error catch_up(block *b)
{
    if (b->waiting > 0)
        LQ_TRY(lq_mix_columns(b->lattice, &b->y, !b->y_is_zero, b->waiting, b->ring, b->steps));
    b->y_is_zero &= b->waiting == 0;
    b->waiting = 0;
    return NULL;
}

static lq_error iterate(block *b)
{
    LQ_TRY(straighten(b));
    /* The first direction adds W times zero. A ring that was emptied early may have P at its start.
     */
    if (b->has_direction && b->newest == b->waiting) {
        lq_spinor_columns old = b->ring[0];
        b->ring[0] = b->ring[b->newest = 1];
        b->ring[1] = old;
    }
    const lq_spinor_columns *p = &b->ring[b->waiting];
    LQ_TRY(apply(b, true, p, &b->w, b->has_direction ? &b->ring[b->newest] : &b->w, &b->beta));
    b->newest = b->waiting;
    b->has_direction = true;
    lq_square h;
    LQ_TRY(find_gram(b, p, &h, &b->h_inverse));
    if (b->gives_up)
        return NULL;

    lq_square m = lq_square_negated(lq_square_product(b->g_inverse, h));
    LQ_TRY(apply(b, false, &b->spare, p, &b->w, &m));
    take_spare_as_w(b);
    lq_square pull = lq_square_product(b->g, b->c);
    b->steps[b->waiting] = lq_square_product(b->h_inverse, pull);
    b->travelled +=
        lq_square_trace(lq_square_product(lq_square_adjoint(pull), b->steps[b->waiting]));
    b->gives_up |=
        lq_is_beyond_precision(b->stage.precision, b->travelled, lq_square_trace(b->g_at_update));
    b->c = lq_square_negated(b->steps[b->waiting++]);
    for (int i = 0; i < b->count; i++)
        b->systems[i]->iterations += (uint64_t)b->stage.terms;
    LQ_TRY(find_gram(b, &b->w, &b->g, &b->g_inverse));
    b->beta = lq_square_negated(lq_square_product(b->h_inverse, b->g));
    return b->waiting == RING ? catch_up(b) : NULL;
}

/* Takes W from the true residuals, given that those are W F. */
static lq_error narrow(block *b)
{
    lq_square basis = lq_square_inverse(b->f);
    b->c = lq_square_unit(b->count);
    LQ_TRY(lq_mix_columns(b->lattice, &b->w, false, 1, &b->true_residual, &basis));
    LQ_TRY(find_gram(b, &b->w, &b->g, &b->g_inverse));
    b->g_at_update = b->g;
    b->y_is_zero = true;
    b->travelled = 0;
    return NULL;
}

static bool is_done(const block *b)
{
    bool converged = true;
    for (int i = 0; i < b->count; i++)
        converged &= b->systems[i]->residual <= b->stage.stopping.tolerance;
    return converged || b->gives_up ||
           b->systems[0]->iterations >= b->stage.stopping.max_iterations;
}

static lq_error update(block *b)
{
    LQ_TRY(catch_up(b));
    for (int term = 0; !b->y_is_zero && term < b->stage.terms; term++) {
        if (term > 0)
            LQ_TRY(
                lq_series_next_term(b->stage.dirac, b->y.precision, b->systems, b->count, b->y.at));
        LQ_TRY(lq_mix_columns(b->lattice, &b->x, true, 1, &b->y, &b->f));
    }
    LQ_TRY(lq_complete_solutions(b->stage.dirac, b->systems, b->count, b->true_residual.at));
    if (is_done(b))
        return NULL;
    lq_square expected_inverse = b->g_inverse;
    b->f = lq_square_product(b->c, b->f);
    LQ_TRY(narrow(b));
    double gap = lq_square_trace(lq_square_product(expected_inverse, b->g)) / b->count;
    b->gives_up |= !(gap < LARGEST_GAP * LARGEST_GAP);
    b->beta = lq_square_negated(lq_square_product(b->h_inverse, b->g));
    return NULL;
}

/* `local` is the Gram matrix of W C. */
static double largest_residual(const block *b, const lq_square *local)
{
    lq_square gram = lq_square_in_basis(*local, b->f);
    double largest = 0;
    for (int i = 0; i < b->count; i++)
        largest = fmax(largest, sqrt(creal(gram.e[i][i])) / b->systems[i]->source_norm);
    return largest;
}

/* Rounding errors count against the direction that has fallen most. */
static bool has_fallen(const block *b, const lq_square *local)
{
    double fall = lq_square_trace(lq_square_product(lq_square_inverse(*local), b->g_at_update));
    return fall * UPDATE_AFTER * UPDATE_AFTER > b->count;
}

static lq_error run(block *b)
{
    LQ_TRY(lq_complete_solutions(b->stage.dirac, b->systems, b->count, b->true_residual.at));
    b->f = lq_square_unit(b->count);
    for (int i = 0; i < b->count; i++)
        b->f.e[i][i] = b->systems[i]->residual * b->systems[i]->source_norm;
    LQ_TRY(narrow(b));
    for (int misses = 0; !is_done(b);) {
        LQ_TRY(iterate(b));
        uint64_t iterations = b->systems[0]->iterations;
        lq_square local = lq_square_in_basis(b->g, b->c);
        double residual = largest_residual(b, &local);
        lq_progress("iteration %" PRIu64 ", residual %.1e", iterations, residual);
        bool ends = residual <= b->stage.stopping.tolerance;
        b->gives_up |=
            (ends && ++misses == MOST_MISSES) || (iterations == TRIAL && residual < QUICK);
        if (ends || is_done(b) || (b->waiting % 4 == 0 && has_fallen(b, &local)))
            LQ_TRY(update(b));
    }
    return NULL;
}

lq_error lq_block_craig(lq_craig_stage stage, lq_system *const *systems, int count)
{
    block *b = lq_new(sizeof *b);
    *b = (block){stage, stage.dirac->gauge->lattice, systems, count, .beta.side = count};
    lay_out(b);
    lq_error error = run(b);
    free(b);
    return error;
}
