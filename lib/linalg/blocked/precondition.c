/* A = Q R with errors that are small in every row and in every column (Cox and Higham), and then,
 * if R is graded, R = X V^H with a triangular X, whose columns of unlike size are nearly orthogonal
 * (Drmač and Veselić). */
#include "core/log.h"
#include "linalg/blocked/space.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* How far an entry of R may exceed a pivot above it before true pivoting is called for. The errors
 * in small rows grow with it, so it is less if the rows span more than a few octaves. */
enum { PIVOT_SLACK = 32, GRADED_PIVOT_SLACK = 4, FEW_OCTAVES = 8 };

/* The smallest row in the smallest column has its rounding errors well above 2^-LQ_TOP. */
enum { MAX_OCTAVES = 2 * LQ_TOP - 100 };

/* A pivot may be up to 2^50 below what its exponent says, and must stay above 2^-LQ_TOP. */
enum { LOWEST_PIVOT = 50 - LQ_TOP };

static lq_error profile_block(lq_blocked *b, lq_svd_view square)
{
    return lq_take_profiles(b, (lq_profile_job){square, b->columns, b->columns, 0, NULL});
}

static lq_error keep_upper(const lq_blocked *b, lq_block to, lq_block from)
{
    return lq_gather_into(b, to, (lq_gather_job){.from = lq_view_of(from), .upper = true});
}

/* The sum of x - 1 - log x over the eigenvalues x of r^H r, which is small only if all are near 1.
 */
static lq_error distance_from_unitary(lq_blocked *b, lq_block r, double *distance)
{
    LQ_TRY(profile_block(b, lq_view_of(r)));
    *distance = 0;
    for (int j = 0; j < b->columns; j++)
        *distance += b->profiles[j].squared_norm - 1 - 2 * log(b->profiles[j].diagonal);
    return NULL;
}

/* Two steps are as accurate as reflections if the first leaves Q well conditioned. */
static lq_error try_cholesky(lq_blocked *b, lq_block q, bool *done)
{
    lq_block first = b->gram, second = lq_part_of(b, b->spare, 0, 0, b->columns, b->columns);
    double distance;
    LQ_TRY(lq_cholesky_step(b, q, first, done));
    if (*done)
        LQ_TRY(lq_cholesky_step(b, q, second, done));
    if (!*done)
        return NULL;
    LQ_TRY(keep_upper(b, first, first));
    LQ_TRY(keep_upper(b, second, second));
    LQ_TRY(distance_from_unitary(b, second, &distance));
    *done = distance < 0.1;
    return *done ? b->blas.call->multiply(&b->blas, second, first, b->square) : NULL;
}

/* Factors what `source` gathers. R goes to `square`, which may be the source. */
static lq_error factorize(lq_blocked *b, lq_gather_job source, lq_block q, bool with_q)
{
    bool done;
    LQ_TRY(lq_gather_into(b, q, source));
    LQ_TRY(try_cholesky(b, q, &done));
    lq_detail("%.1f ms: QR by %s", lq_milliseconds_in(b),
              done ? "Cholesky factors" : "reflections");
    if (done)
        return NULL;
    LQ_TRY(lq_gather_into(b, q, source));
    LQ_TRY(b->blas.call->householder(&b->blas, q, b->gram.entries));
    LQ_TRY(keep_upper(b, b->square, q));
    return with_q ? b->blas.call->form_q(&b->blas, q, b->gram.entries) : NULL;
}

typedef struct {
    int lowest, highest; /* exponents; the first is the greater if all is zero */
} range;

static range range_of(const lq_profile *profiles, int count)
{
    double least = INFINITY, most = 0;
    for (int i = 0; i < count; i++) {
        double size = profiles[i].largest;
        least = size > 0 && size < least ? size : least;
        most = size > most ? size : most;
    }
    return most > 0 ? (range){ilogb(least), ilogb(most)} : (range){1, 0};
}

/* By falling exponent, which takes two passes however many rows there are. */
static void sort_rows(lq_blocked *b, int highest)
{
    enum { CLASSES = DBL_MAX_EXP - DBL_MIN_EXP + DBL_MANT_DIG + 1 };
    int ends[CLASSES] = {0};
    for (int i = 0; i < b->rows; i++) {
        double size = b->profiles[i].largest;
        b->places[i] = size > 0 ? highest - ilogb(size) : CLASSES - 1;
        ends[b->places[i]]++;
    }
    for (int k = 1; k < CLASSES; k++)
        ends[k] += ends[k - 1];
    for (int i = b->rows - 1; i >= 0; i--)
        b->row_order[--ends[b->places[i]]] = i;
}

typedef struct {
    range rows, columns; /* of A */
    bool pivoted;        /* R has full rank, and is as threshold pivoting would leave it */
    double spread;       /* from R's smallest row to its largest */
} grading;

static int octaves_in(range r)
{
    return r.highest - r.lowest;
}

/* Leaves the profiles of the rows. */
static lq_error find_ranges(lq_blocked *b, lq_svd_view a, grading *g)
{
    LQ_TRY(lq_take_profiles(b, (lq_profile_job){a, b->rows, b->columns, 0, NULL}));
    g->columns = range_of(b->profiles, b->columns);
    LQ_TRY(lq_take_profiles(b, (lq_profile_job){lq_transposed(a), b->columns, b->rows, 0, NULL}));
    g->rows = range_of(b->profiles, b->rows);
    return NULL;
}

/* Graded columns need no pivoting, so a square matrix with graded rows is taken as its adjoint. */
static lq_error orient(lq_blocked *b, lq_svd_job *job, grading *g)
{
    LQ_TRY(find_ranges(b, job->a, g));
    if (b->rows > b->columns || job->triangular ||
        octaves_in(g->rows) <= octaves_in(g->columns) + FEW_OCTAVES)
        return NULL;
    lq_svd_view left = job->left;
    job->left = job->right;
    job->right = left;
    job->a = lq_transposed(job->a);
    job->conjugated = !job->conjugated;
    return find_ranges(b, job->a, g);
}

static lq_error scale_and_sort(lq_blocked *b, lq_svd_view a, int highest)
{
    sort_rows(b, highest);
    b->exponent = (LQ_TOP - highest) / 2 * 2;
    LQ_TRY(lq_take_profiles(
        b, (lq_profile_job){a, b->rows, b->columns, ldexp(1, b->exponent / 2), NULL}));
    lq_sort_profiles(b, b->column_order);
    return NULL;
}

/* Factors A in the present orders, and sets the rank. */
static lq_error factorize_sorted(lq_blocked *b, const lq_svd_job *job, grading *g)
{
    LQ_TRY(lq_send_order(b, b->row_list, b->row_order, b->rows));
    LQ_TRY(lq_send_order(b, b->column_list, b->column_order, b->columns));
    lq_gather_job sorted = {.from = job->a,
                            .from_rows = b->row_list,
                            .from_columns = b->column_list,
                            .factor = ldexp(1, b->exponent / 2),
                            .conjugated = job->conjugated};
    LQ_TRY(factorize(b, sorted, b->q, job->left.high));

    LQ_TRY(profile_block(b, lq_transposed(lq_view_of(b->square))));
    const lq_profile *rows = b->profiles;
    b->rank = b->columns;
    while (rows[b->rank - 1].largest < ldexp(1, -LQ_TOP))
        b->rank--;
    double largest = 0,
           slack = octaves_in(g->rows) > FEW_OCTAVES ? GRADED_PIVOT_SLACK : PIVOT_SLACK;
    g->pivoted = b->rank == b->columns;
    for (int k = b->rank - 1; k >= 0; k--) {
        largest = fmax(largest, rows[k].largest);
        g->pivoted &= largest <= slack * rows[k].diagonal;
    }
    g->spread = largest / rows[b->rank - 1].largest;
    return NULL;
}

/* The pivots' rows go first, and the others follow. */
static void order_by_pivots(lq_blocked *b)
{
    int *is_pivot = memset(b->places, 0, b->rows * sizeof *b->places);
    for (int k = 0; k < b->columns; k++) {
        b->column_order[k] = b->pivots[k].column;
        b->row_order[k] = b->pivots[k].row;
        is_pivot[b->pivots[k].row] = true;
    }
    for (int i = 0, next = b->columns; i < b->rows; i++)
        if (!is_pivot[i])
            b->row_order[next++] = i;
}

/* The plain kernel does not underflow, so it also tells a row of zeros from one out of range. */
static lq_error find_pivots(lq_blocked *b, const lq_svd_job *job, bool *in_range)
{
    lq_svd_job search = *job;
    search.left.high = search.right.high = NULL;
    search.pivots = b->column_list;
    lq_detail("%.1f ms: searching for pivots", lq_milliseconds_in(b));
    LQ_TRY(lq_run_plain_jacobi(b->kernels, &search));
    LQ_TRY(lq_device_copy(b->kernels.device, b->pivots, search.pivots,
                          b->columns * sizeof *b->pivots));
    order_by_pivots(b);
    for (int k = 0; k < b->columns; k++)
        *in_range &= b->pivots[k].exponent >= LOWEST_PIVOT - b->exponent;
    return NULL;
}

/* What still breaks the order of true pivots is rounding noise on which the two factorizations
 * differ. Noise of the same size on the diagonal keeps the rows of R independent. */
static lq_error fill_lost_pivots(const lq_blocked *b)
{
    const lq_profile *rows = b->profiles;
    double largest = 0, noise = b->columns * DBL_EPSILON * rows[0].largest;
    for (int k = b->rank - 1; k >= 0; k--) {
        largest = fmax(largest, rows[k].largest);
        if (largest > PIVOT_SLACK * rows[k].diagonal && largest <= noise)
            LQ_TRY(lq_gather_into(b, lq_part_of(b, b->square, k, k, 1, 1),
                                  (lq_gather_job){.diagonal = largest}));
    }
    return NULL;
}

/* Sets X and V so that R = X V^H. */
static lq_error start_stack(lq_blocked *b, bool with_v, bool graded)
{
    int n = b->columns;
    b->stack.rows = b->stack.step = b->spare.rows = b->spare.step = with_v ? 2 * n : n;
    lq_block x = lq_part_of(b, b->stack, 0, 0, n, n);
    lq_block v = lq_part_of(b, b->stack, b->stack.rows - n, 0, n, n);
    if (!graded) {
        LQ_TRY(lq_gather_into(b, v, (lq_gather_job){.diagonal = 1}));
        return keep_upper(b, x, b->square);
    }
    lq_gather_job adjoint = {.from = lq_transposed(lq_view_of(b->square)), .conjugated = true};
    LQ_TRY(lq_gather_into(b, lq_part_of(b, b->square, b->rank, 0, n - b->rank, n),
                          (lq_gather_job){0}));
    LQ_TRY(factorize(b, adjoint, v, with_v));
    return lq_gather_into(b, x, adjoint);
}

lq_error lq_precondition(lq_blocked *b, lq_svd_job *job, bool *in_range)
{
    grading g = {0};
    LQ_TRY(orient(b, job, &g));
    *in_range =
        octaves_in(g.rows) >= 0 && octaves_in(g.rows) + octaves_in(g.columns) <= MAX_OCTAVES;
    if (!*in_range)
        return NULL;
    LQ_TRY(scale_and_sort(b, job->a, g.rows.highest));
    if (!job->triangular)
        LQ_TRY(factorize_sorted(b, job, &g));
    if (!g.pivoted) {
        LQ_TRY(find_pivots(b, job, in_range));
        if (!*in_range)
            return NULL;
        LQ_TRY(factorize_sorted(b, job, &g));
        LQ_TRY(fill_lost_pivots(b));
    }
    return start_stack(b, job->right.high, b->rank < b->columns || g.spread > LQ_WIDEST_BLOCK);
}
