/* Private to the blocked method: its memory, and the steps that its stages share. */
#ifndef LQ_LINALG_BLOCKED_SPACE_H
#define LQ_LINALG_BLOCKED_SPACE_H

#include "device/blas.h"
#include "linalg/blocked/blocked.h"

/* The largest entry is scaled to 2^LQ_TOP. A matrix with a value far below 2^-LQ_TOP, whose square
 * would leave the range, is left to the plain method. */
enum { LQ_TOP = 400 };

/* Columns whose norms are further apart than this share no Gram matrix's eigenvectors. */
#define LQ_WIDEST_BLOCK 0x1p16

typedef struct {
    double key;
    int place;
} lq_ranked;

struct lq_blocked {
    lq_svd_kernels kernels;
    lq_blas blas;
    int rows, columns;
    double started; /* for the log */
    int exponent;   /* of the scale that was put on the matrix */
    int rank;       /* the columns of X that are not zero come first */

    /* On the device. `stack` is X above V, or X alone, and `spare` has the same shape. */
    lq_block q, stack, spare, gram, square;
    lq_profile *device_profiles;
    int *row_list;
    void *column_list; /* room for a coupling for each column, or for anything smaller */
    void *memory;

    /* On the host. */
    lq_profile *profiles;
    int *row_order, *column_order; /* which of A's lies in each place */
    int *places;
    lq_pivot *pivots;
    lq_ranked *ranking;
    lq_coupling *couplings;
    lq_cluster *clusters;
    void *host_memory;
};

static inline lq_svd_view lq_view_of(lq_block block)
{
    return (lq_svd_view){.high = block.entries, .row_step = 1, .column_step = block.step};
}

static inline lq_svd_view lq_transposed(lq_svd_view view)
{
    return (lq_svd_view){
        .high = view.high, .row_step = view.column_step, .column_step = view.row_step};
}

lq_block lq_part_of(const lq_blocked *b, lq_block whole, int row, int column, int rows,
                    int columns);

/* `job` with the block as its target. */
LQ_CHECKED lq_error lq_gather_into(const lq_blocked *b, lq_block to, lq_gather_job job);

/* Fills `profiles`, and leaves a copy on the device. */
LQ_CHECKED lq_error lq_take_profiles(lq_blocked *b, lq_profile_job job);

LQ_CHECKED lq_error lq_send_order(const lq_blocked *b, int *list, const int *order, int count);

double lq_milliseconds_in(const lq_blocked *b);

/* Sorts the first `columns` profiles by falling norm, and notes where each came from. */
void lq_sort_profiles(lq_blocked *b, int *order);

/* One step of the Cholesky QR: q becomes q r^-1, where r^H r = q^H q, if r exists. */
LQ_CHECKED lq_error lq_cholesky_step(lq_blocked *b, lq_block q, lq_block r, bool *exists);

/* The stages: A to Q, X and V, unless it is out of range; then X to orthogonal columns, whose
 * norms are left in `profiles`, in falling order. The first may turn the job into its adjoint. */
LQ_CHECKED lq_error lq_precondition(lq_blocked *b, lq_svd_job *job, bool *in_range);
LQ_CHECKED lq_error lq_rotate_blocks(lq_blocked *b, int max_sweeps, lq_blocked_outcome *outcome);

#endif
