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

/* X's columns get unit length, and those that are zero become the unit vectors that are missing. */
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
        b, x, (lq_gather_job){.from = lq_view_of(x), .column_factors = b->column_list}));
    int zeros = b->columns - b->rank;
    return lq_gather_into(b, lq_part_of(b, x, b->rank, b->rank, zeros, zeros),
                          (lq_gather_job){.diagonal = 1});
}

/* U's own memory holds the product until its rows are put back in order. */
static lq_error store_left(lq_blocked *b, lq_svd_view left)
{
    lq_block x = lq_part_of(b, b->stack, 0, 0, b->columns, b->columns);
    lq_block product = {left.high, b->rows, b->columns, b->rows};
    LQ_TRY(normalize_columns(b, x));
    LQ_TRY(b->blas.call->multiply(&b->blas, b->q, x, product));
    LQ_TRY(lq_gather_into(b, b->q, (lq_gather_job){.from = lq_view_of(product)}));
    return store_unsorted(b, b->q, b->row_order, left);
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
    int n = b->columns;
    if (job.left.high)
        LQ_TRY(store_left(b, job.left));
    if (job.right.high)
        LQ_TRY(store_unsorted(b, lq_part_of(b, b->stack, n, 0, n, n), b->column_order, job.right));
    return store_values(b, job.values);
}
