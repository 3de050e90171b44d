/* Block Jacobi whose blocks follow the matrix. A sweep takes all angles from the Gram matrix of X.
 * Neighbours that need large rotations form blocks, each of which is made orthogonal on its own.
 * Once there are none, all the small rotations are made in one product. */
#include "core/log.h"
#include "linalg/blocked/space.h"

#include <float.h>
#include <math.h>

/* The largest angle that counts as small. A lower one trades products for eigenvectors, which cost
 * a GPU more than a CPU. */
static const double largest_angles[] = {[LQ_CPU] = 0x1p-12, [LQ_GPU] = 0x1p-6};

static void swap_stacks(lq_blocked *b)
{
    lq_block old = b->stack;
    b->stack = b->spare;
    b->spare = old;
}

static lq_block columns_of(const lq_blocked *b, lq_block stack, lq_cluster which)
{
    return lq_part_of(b, stack, 0, which.first, stack.rows, which.count);
}

static lq_block diagonal_block(const lq_blocked *b, lq_block square, lq_cluster which)
{
    return lq_part_of(b, square, which.first, which.first, which.count, which.count);
}

static lq_error move_columns(const lq_blocked *b, lq_block to, lq_block from, const int *order)
{
    return b->kernels.passes->move(&(lq_gather_job){lq_view_of(to), lq_view_of(from), to.rows,
                                                    to.columns, .from_columns = order});
}

static lq_error sort_columns(lq_blocked *b)
{
    int n = b->columns;
    LQ_TRY(lq_take_profiles(b, (lq_profile_job){lq_view_of(b->stack), n, n, 0, NULL}));
    lq_sort_profiles(b, b->places);
    LQ_TRY(lq_device_copy(b->kernels.device, b->device_profiles, b->profiles,
                          n * sizeof *b->profiles));
    LQ_TRY(lq_send_order(b, b->column_list, b->places, n));
    swap_stacks(b);
    return move_columns(b, b->stack, b->spare, b->column_list);
}

/* Fills `gram` and `couplings`, and puts the small angles into `square`. */
static lq_error find_angles(lq_blocked *b, double tolerance)
{
    lq_block x = lq_part_of(b, b->stack, 0, 0, b->rank, b->rank);
    LQ_TRY(b->blas.call->gram(&b->blas, x, b->gram));
    LQ_TRY(b->kernels.passes->find_angles(
        &(lq_angle_job){lq_view_of(b->gram), lq_view_of(b->square), b->rank, b->device_profiles,
                        tolerance, largest_angles[b->kernels.device], b->column_list}));
    return lq_device_copy(b->kernels.device, b->couplings, b->column_list,
                          b->rank * sizeof *b->couplings);
}

/* The shortest runs of columns that hold both ends of every large rotation, cut where they grow
 * too wide. What a cut leaves coupled forms a block of its own in the next sweep. */
static int find_blocks(lq_blocked *b)
{
    int count = 0;
    for (int last = b->rank - 1; last > 0; last--) {
        double ceiling = b->profiles[last].squared_norm * LQ_WIDEST_BLOCK * LQ_WIDEST_BLOCK;
        int first = last, reach = b->couplings[last].first_partner;
        while (reach < first && b->profiles[first - 1].squared_norm <= ceiling) {
            first--;
            if (b->couplings[first].first_partner < reach)
                reach = b->couplings[first].first_partner;
        }
        if (first < last)
            b->clusters[count++] = (lq_cluster){first, last - first + 1};
        last = first;
    }
    return count;
}

/* The shift lets the eigenvectors resolve values that differ only in their last digits. */
static lq_error diagonalize_block(lq_blocked *b, lq_cluster block)
{
    lq_blas *blas = &b->blas;
    lq_block gram = diagonal_block(b, b->gram, block);
    lq_block columns = columns_of(b, b->stack, block), rotated = columns_of(b, b->spare, block);
    double factor = ldexp(1, -ilogb(b->profiles[block.first].squared_norm) / 2);
    double shift = b->profiles[block.first + block.count - 1].squared_norm * factor * factor;
    bool converged;
    LQ_TRY(lq_gather_into(
        b, gram,
        (lq_gather_job){
            .from = lq_view_of(gram), .factor = factor, .diagonal = -shift, .upper = true}));
    LQ_TRY(blas->call->diagonalize(blas, gram, b->square.entries, &converged));
    if (!converged)
        return NULL; /* the next sweep finds the columns as they were */
    LQ_TRY(blas->call->multiply(blas, columns, gram, rotated));
    return move_columns(b, columns, rotated, NULL);
}

static lq_error rotate_within_blocks(lq_blocked *b, int count)
{
    int small = 0;
    for (int k = 0; k < count; k++) {
        if (b->clusters[k].count <= LQ_MAX_CLUSTER)
            b->clusters[small++] = b->clusters[k];
        else
            LQ_TRY(diagonalize_block(b, b->clusters[k]));
    }
    if (small == 0)
        return NULL;
    LQ_TRY(lq_device_copy(b->kernels.device, b->column_list, b->clusters,
                          small * sizeof *b->clusters));
    return b->kernels.passes->rotate_clusters(
        &(lq_cluster_job){b->stack.entries, b->columns, b->stack.step, small, b->column_list});
}

/* The identity plus the angles is unitary to first order, and a Cholesky step makes it fully so. */
static lq_error rotate_all(lq_blocked *b, double squared_angles)
{
    lq_cluster all = {0, b->rank};
    lq_block angles = diagonal_block(b, b->square, all);
    bool unitary = squared_angles < DBL_EPSILON / 4;
    if (!unitary)
        LQ_TRY(lq_cholesky_step(b, angles, diagonal_block(b, b->gram, all), &unitary));
    if (!unitary)
        return NULL;
    swap_stacks(b);
    return b->blas.call->multiply(&b->blas, columns_of(b, b->spare, all), angles,
                                  columns_of(b, b->stack, all));
}

lq_error lq_rotate_blocks(lq_blocked *b, int max_sweeps, lq_blocked_outcome *outcome)
{
    double tolerance = (sqrt(b->rank) + 2) * DBL_EPSILON;
    for (int sweep = 1; sweep <= max_sweeps; sweep++) {
        LQ_TRY(sort_columns(b));
        if (!(b->profiles[b->rank - 1].squared_norm > ldexp(1, -2 * LQ_TOP - 100))) {
            *outcome = LQ_BLOCKED_OUT_OF_RANGE;
            return NULL;
        }
        LQ_TRY(find_angles(b, tolerance));
        double cosine = 0, squared_angles = 0;
        for (int j = 0; j < b->rank; j++) {
            cosine = fmax(cosine, b->couplings[j].cosine);
            squared_angles += b->couplings[j].squared_angles;
        }
        int blocks = find_blocks(b);
        lq_detail("%.1f ms: sweep %d: largest cosine %.1e, %d blocks", lq_milliseconds_in(b), sweep,
                  cosine, blocks);
        if (cosine <= tolerance) {
            *outcome = LQ_BLOCKED_DONE;
            return NULL;
        }
        LQ_TRY(blocks ? rotate_within_blocks(b, blocks) : rotate_all(b, squared_angles));
    }
    *outcome = LQ_BLOCKED_UNCONVERGED;
    return NULL;
}
