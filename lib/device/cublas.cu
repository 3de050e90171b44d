/* The GPU side of blas.h. The complex routines differ from the real ones only in what their
 * pointers point to, so both are called through the real prototypes. */
#include "device/cuda.h"

extern "C" {
#include "core/memory.h"
#include "device/blas.h"
#include "device/library.h"
}

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <stdlib.h>

#define QUOTED(x) #x
#define FILE_OF(library, major) "lib" library ".so." QUOTED(major)

struct libraries {
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    int *info; /* on the device */

    decltype(&cublasCreate) create_blas;
    decltype(&cublasDestroy) destroy_blas;
    decltype(&cublasDgemm) gemm;
    decltype(&cublasDsyrk) herk;
    decltype(&cublasDtrsm) trsm;
    decltype(&cusolverDnCreate) create_solver;
    decltype(&cusolverDnDestroy) destroy_solver;
    decltype(&cusolverDnDpotrf_bufferSize) potrf_size;
    decltype(&cusolverDnDpotrf) potrf;
    decltype(&cusolverDnDgeqrf_bufferSize) geqrf_size;
    decltype(&cusolverDnDgeqrf) geqrf;
    decltype(&cusolverDnDorgqr_bufferSize) ungqr_size;
    decltype(&cusolverDnDorgqr) ungqr;
    decltype(&cusolverDnDsyevd_bufferSize) heevd_size;
    decltype(&cusolverDnDsyevd) heevd;
};

alignas(16) static const double one[2] = {1, 0}, zero[2] = {0, 0};
static const cublasFillMode_t UPPER = CUBLAS_FILL_MODE_UPPER;

/* Below this order, half a product has too few tiles to fill a card. */
enum { HALF_PRODUCT_FROM = 2048 };

static lq_error check(cublasStatus_t status)
{
    return status ? lq_fail(LQ_FAILURE, "cuBLAS failed with status %d", (int)status) : NULL;
}

static lq_error check(cusolverStatus_t status)
{
    return status ? lq_fail(LQ_FAILURE, "cuSOLVER failed with status %d", (int)status) : NULL;
}

static lq_error start(lq_blas *blas)
{
    libraries *l = (libraries *)(blas->library = lq_new(sizeof *l));
    bool z = blas->is_complex;
    const lq_symbol of_blas[] = {
        {"cublasCreate_v2", &l->create_blas},
        {"cublasDestroy_v2", &l->destroy_blas},
        {z ? "cublasZgemm_v2" : "cublasDgemm_v2", &l->gemm},
        {z ? "cublasZherk_v2" : "cublasDsyrk_v2", &l->herk},
        {z ? "cublasZtrsm_v2" : "cublasDtrsm_v2", &l->trsm},
        {},
    };
    const lq_symbol of_solver[] = {
        {"cusolverDnCreate", &l->create_solver},
        {"cusolverDnDestroy", &l->destroy_solver},
        {z ? "cusolverDnZpotrf_bufferSize" : "cusolverDnDpotrf_bufferSize", &l->potrf_size},
        {z ? "cusolverDnZpotrf" : "cusolverDnDpotrf", &l->potrf},
        {z ? "cusolverDnZgeqrf_bufferSize" : "cusolverDnDgeqrf_bufferSize", &l->geqrf_size},
        {z ? "cusolverDnZgeqrf" : "cusolverDnDgeqrf", &l->geqrf},
        {z ? "cusolverDnZungqr_bufferSize" : "cusolverDnDorgqr_bufferSize", &l->ungqr_size},
        {z ? "cusolverDnZungqr" : "cusolverDnDorgqr", &l->ungqr},
        {z ? "cusolverDnZheevd_bufferSize" : "cusolverDnDsyevd_bufferSize", &l->heevd_size},
        {z ? "cusolverDnZheevd" : "cusolverDnDsyevd", &l->heevd},
        {},
    };
    LQ_TRY(lq_load_library(FILE_OF("cublas", CUBLAS_VER_MAJOR), of_blas));
    LQ_TRY(lq_load_library(FILE_OF("cusolver", CUSOLVER_VER_MAJOR), of_solver));
    LQ_TRY(check(l->create_blas(&l->blas)));
    LQ_TRY(check(l->create_solver(&l->solver)));
    return lq_device_allocate(LQ_GPU, sizeof(int), "a flag", (void **)&l->info);
}

static libraries *libraries_of(const lq_blas *blas)
{
    return (libraries *)blas->library;
}

static void stop(lq_blas *blas)
{
    libraries *l = libraries_of(blas);
    if (l->solver)
        l->destroy_solver(l->solver);
    if (l->blas)
        l->destroy_blas(l->blas);
    lq_device_free(LQ_GPU, l->info);
    free(l);
}

static lq_error multiply(lq_blas *blas, lq_block a, lq_block b, lq_block product)
{
    libraries *l = libraries_of(blas);
    return check(l->gemm(l->blas, CUBLAS_OP_N, CUBLAS_OP_N, a.rows, b.columns, a.columns, one,
                         a.entries, a.step, b.entries, b.step, zero, product.entries,
                         product.step));
}

static lq_error gram(lq_blas *blas, lq_block a, lq_block g)
{
    libraries *l = libraries_of(blas);
    cublasOperation_t adjoint = blas->is_complex ? CUBLAS_OP_C : CUBLAS_OP_T;
    if (a.columns >= HALF_PRODUCT_FROM)
        return check(l->herk(l->blas, UPPER, adjoint, a.columns, a.rows, one, a.entries, a.step,
                             zero, g.entries, g.step));
    return check(l->gemm(l->blas, adjoint, CUBLAS_OP_N, a.columns, a.columns, a.rows, one,
                         a.entries, a.step, a.entries, a.step, zero, g.entries, g.step));
}

static lq_error divide(lq_blas *blas, lq_block a, lq_block r)
{
    libraries *l = libraries_of(blas);
    return check(l->trsm(l->blas, CUBLAS_SIDE_RIGHT, UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                         a.rows, a.columns, one, r.entries, r.step, a.entries, a.step));
}

static lq_error reserve_entries(lq_blas *blas, int count)
{
    if (count < 0)
        return lq_fail(LQ_FAILURE, "the matrix is too large for cuSOLVER");
    return lq_blas_reserve(blas, (size_t)count * (blas->is_complex ? 16 : 8));
}

static lq_error fetch_outcome(const libraries *l, bool *succeeded)
{
    int info;
    LQ_TRY(lq_device_copy(LQ_GPU, &info, l->info, sizeof info));
    *succeeded = info == 0;
    return info < 0 ? lq_fail(LQ_FAILURE, "cuSOLVER refused argument %d", -info) : NULL;
}

static lq_error cholesky(lq_blas *blas, lq_block a, bool *positive)
{
    libraries *l = libraries_of(blas);
    int size;
    LQ_TRY(check(l->potrf_size(l->solver, UPPER, a.columns, a.entries, a.step, &size)));
    LQ_TRY(reserve_entries(blas, size));
    LQ_TRY(check(l->potrf(l->solver, UPPER, a.columns, a.entries, a.step, (double *)blas->work,
                          size, l->info)));
    return fetch_outcome(l, positive);
}

static lq_error householder(lq_blas *blas, lq_block a, double *scales)
{
    libraries *l = libraries_of(blas);
    int size;
    LQ_TRY(check(l->geqrf_size(l->solver, a.rows, a.columns, a.entries, a.step, &size)));
    LQ_TRY(reserve_entries(blas, size));
    return check(l->geqrf(l->solver, a.rows, a.columns, a.entries, a.step, scales,
                          (double *)blas->work, size, l->info));
}

static lq_error form_q(lq_blas *blas, lq_block a, double *scales)
{
    libraries *l = libraries_of(blas);
    int n = a.columns, size;
    LQ_TRY(check(l->ungqr_size(l->solver, a.rows, n, n, a.entries, a.step, scales, &size)));
    LQ_TRY(reserve_entries(blas, size));
    return check(l->ungqr(l->solver, a.rows, n, n, a.entries, a.step, scales, (double *)blas->work,
                          size, l->info));
}

static lq_error diagonalize(lq_blas *blas, lq_block a, double *values, bool *converged)
{
    libraries *l = libraries_of(blas);
    const cusolverEigMode_t mode = CUSOLVER_EIG_MODE_VECTOR;
    int size;
    LQ_TRY(
        check(l->heevd_size(l->solver, mode, UPPER, a.columns, a.entries, a.step, values, &size)));
    LQ_TRY(reserve_entries(blas, size));
    LQ_TRY(check(l->heevd(l->solver, mode, UPPER, a.columns, a.entries, a.step, values,
                          (double *)blas->work, size, l->info)));
    return fetch_outcome(l, converged);
}

const lq_blas_operations lq_cublas = {start,    stop,        multiply, gram,       divide,
                                      cholesky, householder, form_q,   diagonalize};
