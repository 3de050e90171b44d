/* The CPU side of blas.h, by Fortran's conventions: every argument is passed by its address, and
 * the lengths of the texts come last. */
#include "core/memory.h"
#include "device/bands.h"
#include "device/library.h"

#include <stdlib.h>
#include <string.h>

typedef const char *text;
typedef const int *count;
typedef const double *input;

/* Real and complex routines have the same arguments, but for the eigenvalue solvers. */
typedef struct {
    void (*gemm)(text, text, count, count, count, input, input, count, input, count, input,
                 double *, count, size_t, size_t);
    void (*herk)(text, text, count, count, input, input, count, input, double *, count, size_t,
                 size_t);
    void (*trsm)(text, text, text, text, count, count, input, input, count, double *, count, size_t,
                 size_t, size_t, size_t);
    void (*potrf)(text, count, double *, count, int *, size_t);
    void (*geqrt)(count, count, count, double *, count, double *, count, double *, int *);
    void (*gemqrt)(text, text, count, count, count, count, input, count, input, count, double *,
                   count, double *, int *, size_t, size_t);
    void (*dsyevd)(text, text, count, double *, count, double *, double *, count, int *, count,
                   int *, size_t, size_t);
    void (*zheevd)(text, text, count, double *, count, double *, double *, count, double *, count,
                   int *, count, int *, size_t, size_t);
} routines;

static const double one[2] = {1, 0}, zero[2] = {0, 0};

/* LAPACK works on this many columns at a time. */
enum { PANEL = 64, NARROW_PANEL = 4 };

static lq_error start(lq_blas *blas)
{
    routines *r = blas->library = lq_new(sizeof *r);
    bool z = blas->is_complex;
    const lq_symbol symbols[] = {
        {z ? "zgemm_" : "dgemm_", &r->gemm},
        {z ? "zherk_" : "dsyrk_", &r->herk},
        {z ? "ztrsm_" : "dtrsm_", &r->trsm},
        {z ? "zpotrf_" : "dpotrf_", &r->potrf},
        {z ? "zgeqrt_" : "dgeqrt_", &r->geqrt},
        {z ? "zgemqrt_" : "dgemqrt_", &r->gemqrt},
        {"dsyevd_", &r->dsyevd},
        {"zheevd_", &r->zheevd},
        {0},
    };
    return lq_load_library("libopenblas.so.0", symbols);
}

static void stop(lq_blas *blas)
{
    free(blas->library);
}

static const routines *routines_of(const lq_blas *blas)
{
    return blas->library;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static lq_block panel_of(const lq_blas *blas, lq_block a, int first)
{
    return lq_part_of(blas, a, 0, first, a.rows, least(LQ_PANEL_COLUMNS, a.columns - first));
}

static lq_block rows_of(const lq_blas *blas, lq_block a, lq_rows rows)
{
    return lq_part_of(blas, a, rows.first, 0, rows.count, a.columns);
}

static void clear(const lq_blas *blas, lq_block a)
{
    for (int j = 0; j < a.columns; j++)
        memset(lq_part_of(blas, a, 0, j, a.rows, 1).entries, 0,
               sizeof(double) * a.rows * lq_blas_parts(blas));
}

/* `form` is "N" for a b and "C" for a^H b. */
static void gemm(const lq_blas *blas, text form, lq_block a, lq_block b, lq_block product)
{
    routines_of(blas)->gemm(form, "N", &product.rows, &product.columns, &b.rows, one, a.entries,
                            &a.step, b.entries, &b.step, zero, product.entries, &product.step, 1,
                            1);
}

static void multiply_nonzero_rows(const lq_blas *blas, lq_block a, lq_block b, lq_block product)
{
    lq_rows rows = lq_nonzero_rows(blas, a);
    int end = rows.first + rows.count;
    clear(blas, rows_of(blas, product, (lq_rows){0, rows.first}));
    clear(blas, rows_of(blas, product, (lq_rows){end, product.rows - end}));
    gemm(blas, "N", rows_of(blas, a, rows), b, rows_of(blas, product, rows));
}

/* Panels of b with the same nonzero rows go together, so a dense b takes one product. */
static lq_error multiply(lq_blas *blas, lq_block a, lq_block b, lq_block product)
{
    lq_rows inner = lq_nonzero_rows(blas, panel_of(blas, b, 0)), next;
    for (int first = 0, end = 0; end < b.columns; inner = next) {
        end = least(end + LQ_PANEL_COLUMNS, b.columns);
        next = lq_nonzero_rows(blas, panel_of(blas, b, end));
        if (end < b.columns && next.first == inner.first && next.count == inner.count)
            continue;
        multiply_nonzero_rows(blas, lq_part_of(blas, a, 0, inner.first, a.rows, inner.count),
                              lq_part_of(blas, b, inner.first, first, inner.count, end - first),
                              lq_part_of(blas, product, 0, first, a.rows, end - first));
        first = end;
    }
    return NULL;
}

static void herk(const lq_blas *blas, lq_block a, lq_block g)
{
    routines_of(blas)->herk("U", "C", &a.columns, &a.rows, one, a.entries, &a.step, zero, g.entries,
                            &g.step, 1, 1);
}

/* The part of g that belongs to the panels which start with columns i <= j. */
static void multiply_panels(const lq_blas *blas, lq_block a, int i, int j, lq_rows rows, lq_block g)
{
    lq_block left = rows_of(blas, panel_of(blas, a, i), rows);
    lq_block right = rows_of(blas, panel_of(blas, a, j), rows);
    lq_block part = lq_part_of(blas, g, i, j, left.columns, right.columns);
    if (i == j)
        herk(blas, left, part);
    else if (rows.count)
        gemm(blas, "C", left, right, part);
    else
        clear(blas, part);
}

/* Panel by panel if that saves a good part of the work, as small products are slower. */
static lq_error gram(lq_blas *blas, lq_block a, lq_block g)
{
    size_t panels = (a.columns - 1) / LQ_PANEL_COLUMNS + 1, tiles = (a.rows - 1) / LQ_TILE_ROWS + 1;
    size_t pairs = panels * (panels + 1) / 2, work = 0;
    LQ_TRY(lq_blas_reserve(blas, panels * tiles * sizeof(double) + pairs * sizeof(lq_rows)));
    double *weights = blas->work;
    lq_rows *overlaps = (lq_rows *)(weights + panels * tiles);
#pragma omp parallel for
    for (size_t p = 0; p < panels; p++)
        lq_weigh_tiles(blas, panel_of(blas, a, (int)p * LQ_PANEL_COLUMNS), weights + p * tiles);
    for (size_t p = 0, pair = 0; p < panels; p++)
        for (size_t q = p; q < panels; q++, pair++) {
            overlaps[pair] = lq_overlapping_rows(a.rows, weights + p * tiles, weights + q * tiles);
            work += overlaps[pair].count;
        }
    if (2 * work > pairs * a.rows) {
        herk(blas, a, g);
        return NULL;
    }
    for (int i = 0; i < a.columns; i += LQ_PANEL_COLUMNS)
        for (int j = i; j < a.columns; j += LQ_PANEL_COLUMNS)
            multiply_panels(blas, a, i, j, *overlaps++, g);
    return NULL;
}

static lq_error solve(lq_blas *blas, lq_block r, lq_block a)
{
    routines_of(blas)->trsm("L", "U", "N", "N", &a.rows, &a.columns, one, r.entries, &r.step,
                            a.entries, &a.step, 1, 1, 1, 1);
    return NULL;
}

static lq_error divide(lq_blas *blas, lq_block a, lq_block r)
{
    routines_of(blas)->trsm("R", "U", "N", "N", &a.rows, &a.columns, one, r.entries, &r.step,
                            a.entries, &a.step, 1, 1, 1, 1);
    return NULL;
}

static lq_error check_arguments(int info)
{
    return info < 0 ? lq_fail(LQ_FAILURE, "LAPACK refused argument %d", -info) : NULL;
}

static lq_error cholesky(lq_blas *blas, lq_block a, bool *positive)
{
    int info;
    routines_of(blas)->potrf("U", &a.columns, a.entries, &a.step, &info, 1);
    *positive = info == 0;
    return check_arguments(info);
}

static int reflections_at_a_time(const lq_blas *blas, lq_block a)
{
    return least(blas->narrow_panels ? NARROW_PANEL : LQ_SCALE_ROWS, a.columns);
}

static lq_error householder(lq_blas *blas, lq_block a, double *scales)
{
    int width = reflections_at_a_time(blas, a), info;
    LQ_TRY(lq_blas_reserve(blas, sizeof one * width * a.columns));
    routines_of(blas)->geqrt(&a.rows, &a.columns, &width, a.entries, &a.step, scales, &width,
                             blas->work, &info);
    return check_arguments(info);
}

static lq_error reflect(lq_blas *blas, lq_block a, const double *scales, lq_block c)
{
    int width = reflections_at_a_time(blas, a), info;
    LQ_TRY(lq_blas_reserve(blas, sizeof one * width * c.columns));
    routines_of(blas)->gemqrt("L", "N", &c.rows, &c.columns, &a.columns, &width, a.entries, &a.step,
                              scales, &width, c.entries, &c.step, blas->work, &info, 1, 1);
    return check_arguments(info);
}

/* The sizes are LAPACK's minima with room to apply reflectors in blocks, which its own query
 * leaves out for complex matrices. */
static lq_error diagonalize(lq_blas *blas, lq_block a, double *values, bool *converged)
{
    const routines *r = routines_of(blas);
    int n = a.columns, spare = PANEL * (n + 2 * PANEL), info;
    int reals = 2 * n * n + 6 * n + spare, integers = 5 * n + 3;
    int pairs = blas->is_complex ? n * n + 2 * n + spare : 0;
    LQ_TRY(lq_blas_reserve(blas, pairs * sizeof one + ((size_t)reals + integers) * sizeof(double)));
    double *real_work = (double *)blas->work + 2 * (size_t)pairs;
    int *integer_work = (int *)(real_work + reals);
    if (blas->is_complex)
        r->zheevd("V", "U", &n, a.entries, &a.step, values, blas->work, &pairs, real_work, &reals,
                  integer_work, &integers, &info, 1, 1);
    else
        r->dsyevd("V", "U", &n, a.entries, &a.step, values, real_work, &reals, integer_work,
                  &integers, &info, 1, 1);
    *converged = info == 0;
    return check_arguments(info);
}

const lq_blas_operations lq_openblas = {start, stop,     multiply,    gram,    divide,
                                        solve, cholesky, householder, reflect, diagonalize};
