/* The CPU side of blas.h, by Fortran's conventions: every argument is passed by its address, and
 * the lengths of the texts come last. */
#include "core/memory.h"
#include "device/blas.h"
#include "device/library.h"

#include <stdlib.h>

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
    void (*geqrf)(count, count, double *, count, double *, double *, count, int *);
    void (*ungqr)(count, count, count, double *, count, input, double *, count, int *);
    void (*dsyevd)(text, text, count, double *, count, double *, double *, count, int *, count,
                   int *, size_t, size_t);
    void (*zheevd)(text, text, count, double *, count, double *, double *, count, double *, count,
                   int *, count, int *, size_t, size_t);
} routines;

static const double one[2] = {1, 0}, zero[2] = {0, 0};

/* Room for LAPACK to work on this many columns at a time. */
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
        {z ? "zgeqrf_" : "dgeqrf_", &r->geqrf},
        {z ? "zungqr_" : "dorgqr_", &r->ungqr},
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

static lq_error multiply(lq_blas *blas, lq_block a, lq_block b, lq_block product)
{
    routines_of(blas)->gemm("N", "N", &a.rows, &b.columns, &a.columns, one, a.entries, &a.step,
                            b.entries, &b.step, zero, product.entries, &product.step, 1, 1);
    return NULL;
}

static lq_error gram(lq_blas *blas, lq_block a, lq_block g)
{
    routines_of(blas)->herk("U", "C", &a.columns, &a.rows, one, a.entries, &a.step, zero, g.entries,
                            &g.step, 1, 1);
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

static lq_error householder(lq_blas *blas, lq_block a, double *scales)
{
    int size = (blas->narrow_panels ? NARROW_PANEL : PANEL) * a.columns, info;
    LQ_TRY(lq_blas_reserve(blas, size * sizeof one));
    routines_of(blas)->geqrf(&a.rows, &a.columns, a.entries, &a.step, scales, blas->work, &size,
                             &info);
    return check_arguments(info);
}

static lq_error form_q(lq_blas *blas, lq_block a, double *scales)
{
    int size = PANEL * a.columns, info;
    LQ_TRY(lq_blas_reserve(blas, size * sizeof one));
    routines_of(blas)->ungqr(&a.rows, &a.columns, &a.columns, a.entries, &a.step, scales,
                             blas->work, &size, &info);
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

const lq_blas_operations lq_openblas = {start,    stop,        multiply, gram,       divide,
                                        cholesky, householder, form_q,   diagonalize};
