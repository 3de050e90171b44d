#include "core/log.h"
#include "core/memory.h"
#include "linalg/blocked/space.h"

#include <math.h>
#include <stdlib.h>

static lq_error store_values(const lq_blocked *b, lq_singular_value *target)
{
    lq_singular_value *values = lq_new(b->columns * sizeof *values);
    for (int j = 0; j < b->rank; j++) {
        double norm = sqrt(b->profiles[j].squared_norm);
        values[j] = (lq_singular_value){ldexp(norm, -ilogb(norm)), 0, ilogb(norm) - b->exponent};
    }
    lq_error error = lq_device_copy(b->kernels.device, target, values, b->columns * sizeof *values);
    free(values);
    return error;
}

/* Copies a block whose rows lie in `order` to a view that has them in A's. */
static lq_error store_unsorted(lq_blocked *b, lq_block from, const int *order, lq_svd_view to)
{
    for (int i = 0; i < from.rows; i++)
        b->places[order[i]] = i;
    LQ_TRY(lq_send_order(b, b->row_list, b->places, from.rows));
    return b->kernels.passes->gather(&(lq_gather_job){.to = to,
                                                      .from = lq_view_of(from),
                                                      .rows = from.rows,
                                                      .columns = from.columns,
                                                      .from_rows = b->row_list});
}

/* X's columns with unit length, and for those that are zero the unit vectors that are missing. */
static lq_error normalize_columns(lq_blocked *b, lq_block x)
{
    double *factors = lq_new(b->columns * sizeof *factors);
    for (int j = 0; j < b->rank; j++)
        factors[j] = 1 / sqrt(b->profiles[j].squared_norm);
    lq_error error =
        lq_device_copy(b->kernels.device, b->column_list, factors, b->columns * sizeof *factors);
    free(factors);
    LQ_TRY(error);
    LQ_TRY(lq_gather_into(
        b, x, (lq_gather_job){.from = lq_view_of(b->stack), .column_factors = b->column_list}));
    int zeros = b->columns - b->rank;
    return lq_gather_into(b, lq_part_of(&b->blas, x, b->rank, b->rank, zeros, zeros),
                          (lq_gather_job){.diagonal = 1});
}

/* The product of a tall matrix lies in U's own memory, until its rows are put back in order. */
static lq_error store_left(lq_blocked *b, lq_svd_view left)
{
    lq_blas *blas = &b->blas;
    int n = b->columns;
    bool tall = b->rows > n;
    lq_block product = tall ? (lq_block){left.high, b->rows, n, b->rows} : b->square;
    lq_block x = b->reflections ? lq_part_of(blas, product, 0, 0, n, n) : b->gram;
    LQ_TRY(normalize_columns(b, x));
    if (b->reflections) {
        LQ_TRY(lq_gather_into(b, lq_part_of(&b->blas, product, n, 0, b->rows - n, n),
                              (lq_gather_job){0}));
        LQ_TRY(blas->call->reflect(blas, b->q, b->q_scales, product));
    } else {
        LQ_TRY(blas->call->multiply(blas, b->q, x, product));
    }
    if (tall)
        LQ_TRY(lq_move_columns(b, b->q, product, NULL));
    return store_unsorted(b, tall ? b->q : product, b->row_order, left);
}

/* X is lost. */
static lq_error store_right(lq_blocked *b, lq_svd_view right)
{
    int n = b->columns;
    lq_block v = lq_part_of(&b->blas, b->stack, b->stack.rows - n, 0, n, n);
    if (b->r.entries)
        LQ_TRY(b->blas.call->solve(&b->blas, b->r, v));
    return store_unsorted(b, v, b->column_order, right);
}

lq_error lq_blocked_run(lq_blocked *b, lq_svd_job job, lq_blocked_outcome *outcome)
{
    bool in_range;
    *outcome = LQ_BLOCKED_OUT_OF_RANGE;
    b->started = lq_seconds();
    LQ_TRY(lq_precondition(b, &job, &in_range));
    if (in_range)
        LQ_TRY(lq_rotate_blocks(b, job.max_sweeps, outcome));
    if (*outcome != LQ_BLOCKED_DONE)
        return NULL;
    if (job.left.high)
        LQ_TRY(store_left(b, job.left));
    if (job.right.high)
        LQ_TRY(store_right(b, job.right));
    return store_values(b, job.values);
}
