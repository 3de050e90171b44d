/* From R to the X that is rotated. A graded R is factored as X V^H with a triangular X, whose
 * columns of unlike size are nearly orthogonal. Where it is as accurate, V is not rotated along
 * with X, but found at the end from R V = X (Drmač and Veselić). */
#include "core/log.h"
#include "core/memory.h"
#include "core/random.h"
#include "linalg/blocked/space.h"

#include <math.h>
#include <stdlib.h>

enum { PROBES = 8, MAX_STRETCH = 2 };

/* V = R^-1 X has the errors of X, which are small in each row, times the inverse of R with rows of
 * length 1. A few random vectors tell how much that stretches. */
static lq_error is_fit_for_solving(lq_blocked *b, bool *fit)
{
    int n = b->columns, parts = lq_blas_parts(&b->blas);
    lq_block probes = {b->v_scales, n, PROBES, n};
    size_t count = (size_t)PROBES * n * parts, size = count * sizeof(double);
    double *entries = lq_new(size), before = 0, after = 0;
    for (size_t k = 0; k < count; k++) {
        double entry = lq_uniform(0, k) - 0.5;
        before += entry * entry;
        entries[k] = entry * sqrt(b->profiles[k / parts % n].squared_norm);
    }
    lq_error error = lq_device_copy(b->kernels.device, probes.entries, entries, size);
    error = error ? error : b->blas.call->solve(&b->blas, b->square, probes);
    error = error ? error : lq_device_copy(b->kernels.device, entries, probes.entries, size);
    for (size_t k = 0; k < count; k++)
        after += entries[k] * entries[k];
    free(entries);
    *fit = after <= MAX_STRETCH * MAX_STRETCH * before;
    lq_detail("%.1f ms: V is %s", lq_milliseconds_in(b), *fit ? "solved for" : "rotated along");
    return error;
}

/* Without V, `v` is the same block as `x`. */
static lq_error factorize_adjoint(lq_blocked *b, lq_block x, lq_block v)
{
    int n = b->columns;
    lq_gather_job adjoint = {.from = lq_transposed(lq_view_of(b->square)), .conjugated = true};
    LQ_TRY(lq_gather_into(b, lq_part_of(&b->blas, b->square, b->rank, 0, n - b->rank, n),
                          (lq_gather_job){0}));
    bool reflections = b->kernels.device == LQ_CPU;
    LQ_TRY(lq_factorize(b, adjoint, v, b->v_scales, &reflections));
    if (reflections && v.entries != x.entries) {
        LQ_TRY(lq_move_columns(b, x, v, NULL));
        LQ_TRY(lq_gather_into(b, v, (lq_gather_job){.diagonal = 1}));
        LQ_TRY(b->blas.call->reflect(&b->blas, x, b->v_scales, v));
    }
    return lq_gather_into(b, x, adjoint);
}

lq_error lq_start_stack(lq_blocked *b, bool wants_v, bool graded)
{
    int n = b->columns;
    bool solving = false;
    if (wants_v && graded && b->rank == n)
        LQ_TRY(is_fit_for_solving(b, &solving));
    int height = wants_v && !solving ? 2 : 1;
    b->stack = (lq_block){b->stack.entries, height * n, n, height * b->square.step};
    b->spare = (lq_block){b->spare.entries, height * n, n, b->stack.step};
    b->r = solving ? lq_part_of(&b->blas, b->stack, 0, n, n, n) : (lq_block){0};
    if (solving)
        LQ_TRY(lq_move_columns(b, b->r, b->square, NULL));
    lq_block x = lq_part_of(&b->blas, b->stack, 0, 0, n, n);
    lq_block v = lq_part_of(&b->blas, b->stack, b->stack.rows - n, 0, n, n);
    if (graded)
        return factorize_adjoint(b, x, v);
    LQ_TRY(lq_gather_into(b, v, (lq_gather_job){.diagonal = 1}));
    return lq_keep_upper(b, x, b->square);
}
