/* svd-peers DEVICE COUNT ROWS COLUMNS DECADES [PEER]...
 * Times lq's SVD with U and V, on matrices that are on the device already, beside each PEER:
 * gesvdj, gesvdp or gesvdjBatched of cuSOLVER, dgejsv of LAPACK, or lq in double-double. The
 * entries are Gaussian, and the scales of the columns span DECADES in no order. */
#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "device/library.h"
#include "linalg/svd_plan.h"
#include "tests/reference/svd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lq_device device;
    int count, m, n;
    lq_matrix matrix;
    lq_svd_plan plan;
    double *by_columns, *a, *s, *u, *v, *work; /* on the device, for the peers */
    size_t size, work_size;
    int *info;
    void *solver, *parameters;
} bench;

typedef lq_error contender(bench *b);

enum { VECTORS = 1, ECONOMY = 1, REAL_64 = 1 };

static struct {
    int (*create)(void **), (*create_parameters)(void **);
    int (*gesvdj)(void *, int, int, int, int, double *, int, double *, double *, int, double *, int,
                  double *, int, int *, void *);
    int (*batched)(void *, int, int, int, double *, int, double *, double *, int, double *, int,
                   double *, int, int *, void *, int);
    int (*gesvdp)(void *, void *, int, int, int64_t, int64_t, int, void *, int64_t, int, void *,
                  int, void *, int64_t, int, void *, int64_t, int, void *, size_t, void *, size_t,
                  int *, double *);
    void (*dgejsv)(const char *, const char *, const char *, const char *, const char *,
                   const char *, int *, int *, double *, int *, double *, double *, int *, double *,
                   int *, double *, int *, int *, int *, size_t, size_t, size_t, size_t, size_t,
                   size_t);
} peer;

static lq_error checked(int status)
{
    return status ? lq_fail(LQ_FAILURE, "the peer failed with status %d", status) : NULL;
}

static lq_error run_lq(bench *b)
{
    return lq_svd_plan_run(&b->plan);
}

static lq_error run_gesvdj(bench *b)
{
    return checked(peer.gesvdj(b->solver, VECTORS, ECONOMY, b->m, b->n, b->a, b->m, b->s, b->u,
                               b->m, b->v, b->n, b->work, (int)(b->work_size / 8), b->info,
                               b->parameters));
}

static lq_error run_batched(bench *b)
{
    return checked(peer.batched(b->solver, VECTORS, b->m, b->n, b->a, b->m, b->s, b->u, b->m, b->v,
                                b->n, b->work, (int)(b->work_size / 8), b->info, b->parameters,
                                b->count));
}

static lq_error run_gesvdp(bench *b)
{
    static double host_work[1 << 22];
    double perturbation;
    return checked(peer.gesvdp(b->solver, NULL, VECTORS, ECONOMY, b->m, b->n, REAL_64, b->a, b->m,
                               REAL_64, b->s, REAL_64, b->u, b->m, REAL_64, b->v, b->n, REAL_64,
                               b->work, b->work_size, host_work, sizeof host_work, b->info,
                               &perturbation));
}

static lq_error run_dgejsv(bench *b)
{
    int size = (int)(b->work_size / 8), info;
    peer.dgejsv("F", "U", "V", "N", "N", "N", &b->m, &b->n, b->a, &b->m, b->s, b->u, &b->m, b->v,
                &b->n, b->work, &size, b->info, &info, 1, 1, 1, 1, 1, 1);
    for (int j = 0; j < b->n; j++)
        b->s[j] *= b->work[0] / b->work[1];
    return checked(info);
}

static lq_error load_peers(bench *b)
{
    if (b->device == LQ_CPU)
        return lq_load_library("libopenblas.so.0", (lq_symbol[]){{"dgejsv_", &peer.dgejsv}, {0}});
    const lq_symbol symbols[] = {
        {"cusolverDnCreate", &peer.create},
        {"cusolverDnCreateGesvdjInfo", &peer.create_parameters},
        {"cusolverDnDgesvdj", &peer.gesvdj},
        {"cusolverDnDgesvdjBatched", &peer.batched},
        {"cusolverDnXgesvdp", &peer.gesvdp},
        {0},
    };
    LQ_TRY(lq_load_library("libcusolver.so", symbols));
    LQ_TRY(checked(peer.create(&b->solver)));
    return checked(peer.create_parameters(&b->parameters));
}

static lq_error prepare_peers(bench *b)
{
    size_t m = b->m, n = b->n;
    b->work_size = 12 * b->size + (64 << 20);
    double **arrays[] = {&b->by_columns, &b->a, &b->s, &b->u, &b->v, (double **)&b->info};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        LQ_TRY(lq_device_allocate(b->device, b->size, "a peer's array", (void **)arrays[i]));
    LQ_TRY(lq_device_allocate(b->device, b->work_size, "a peer's work", (void **)&b->work));
    double *transposed = lq_new(b->size);
    for (size_t k = 0; k < b->count * m * n; k++)
        transposed[k - k % (m * n) + k % n * m + k / n % m] = b->matrix.entries[k];
    lq_error error = lq_device_copy(b->device, b->by_columns, transposed, b->size);
    free(transposed);
    return error ? error : load_peers(b);
}

/* The best of up to six runs: at least two, since the first loads code, and more within 0.3 s. */
static lq_error time_of(bench *b, contender *run, double *best)
{
    double spent = 0;
    *best = INFINITY;
    for (int runs = 0; runs < 6 && (spent < 0.3 || (runs < 2 && spent < 2)); runs++) {
        LQ_TRY(lq_device_copy(b->device, b->a, b->by_columns, b->size));
        LQ_TRY(lq_device_wait(b->device));
        double start = lq_seconds();
        LQ_TRY(run(b));
        LQ_TRY(lq_device_wait(b->device));
        double time = lq_seconds() - start;
        *best = fmin(*best, time);
        spent += runs > 0 || time > 1 ? time : 0;
    }
    return NULL;
}

static lq_error fetch_values(const bench *b, bool own, double *values)
{
    size_t count = (size_t)b->count * b->n;
    if (!own)
        return lq_device_copy(b->device, values, b->s, count * sizeof *values);
    lq_singular_value *wide = lq_new(count * sizeof *wide);
    lq_error error = lq_device_copy(b->device, wide, b->plan.result.values, count * sizeof *wide);
    for (size_t k = 0; k < count; k++)
        values[k] = lq_sigma(wide[k]);
    free(wide);
    return error;
}

static lq_error plan_lq(bench *b, bool double_double)
{
    lq_svd_plan_close(&b->plan);
    lq_svd_options options = {true, true, double_double, .device = b->device};
    LQ_TRY(lq_svd_plan_open(&b->matrix, options, &b->plan));
    if (b->device == LQ_CPU)
        return NULL;
    return lq_device_copy(LQ_GPU, b->plan.a.entries, b->matrix.entries, b->size);
}

static lq_error compare(bench *b, char **names, double *own, double *other)
{
    static const char *const known[] = {"gesvdj", "gesvdjBatched", "gesvdp",
                                        "dgejsv", "double-double", NULL};
    static contender *const runs[] = {run_gesvdj, run_batched, run_gesvdp, run_dgejsv, run_lq};
    double own_time, time;
    LQ_TRY(plan_lq(b, false));
    LQ_TRY(prepare_peers(b));
    LQ_TRY(time_of(b, run_lq, &own_time));
    LQ_TRY(fetch_values(b, true, own));
    printf("lq %.2f ms", 1e3 * own_time);
    for (int which; *names; names++) {
        LQ_TRY(lq_parse_choice(known, *names, &which));
        if (runs[which] == run_lq)
            LQ_TRY(plan_lq(b, true));
        LQ_TRY(time_of(b, runs[which], &time));
        LQ_TRY(fetch_values(b, runs[which] == run_lq, other));
        double difference = 0;
        for (size_t k = 0; k < (size_t)b->count * b->n; k++)
            difference = fmax(difference, fabs(other[k] / own[k] - 1));
        printf("; %s %.1f ms (%.1fx, values differ by %.0e)", *names, 1e3 * time, time / own_time,
               difference);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc < 6)
        return LQ_USAGE;
    if (getenv("V"))
        lq_set_verbosity(LQ_VERBOSE);
    bench b = {.count = atoi(argv[2]), .m = atoi(argv[3]), .n = atoi(argv[4])};
    b.matrix = gaussian_matrix(b.count, b.m, b.n, atof(argv[5]));
    b.size = lq_matrix_doubles(&b.matrix) * sizeof(double);
    double *own = lq_new(b.size), *other = lq_new(b.size);
    printf("%s, %d of %d x %d, %s decades: ", argv[1], b.count, b.m, b.n, argv[5]);
    lq_error error = lq_choose_device(argv[1], true, &b.device);
    if (!error)
        error = compare(&b, argv + 6, own, other);
    printf("%s\n", error ? error->message : "");
    free(own);
    free(other);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
