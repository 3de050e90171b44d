#include "linalg/svd_plan.h"

#include "core/log.h"

static lq_svd_view view_of(const lq_matrix *matrix, bool transposed)
{
    return (lq_svd_view){.high = matrix->entries,
                         .low = matrix->low,
                         .row_step = transposed ? 1 : matrix->columns,
                         .column_step = transposed ? matrix->columns : 1,
                         .matrix_step = matrix->rows * matrix->columns};
}

static lq_error allocate(lq_device device, lq_matrix *matrix, bool with_low, const char *purpose)
{
    size_t size = lq_matrix_doubles(matrix) * sizeof(double);
    LQ_TRY(lq_device_allocate(device, size, purpose, (void **)&matrix->entries));
    return with_low ? lq_device_allocate(device, size, purpose, (void **)&matrix->low) : NULL;
}

static lq_error allocate_results(lq_svd_plan *plan, size_t k)
{
    lq_svd_options options = plan->options;
    const lq_matrix *a = &plan->a;
    lq_svd_result *result = &plan->result;
    result->left = (lq_matrix){a->count, a->rows, k, a->is_complex, NULL, NULL};
    result->right = (lq_matrix){a->count, a->columns, k, a->is_complex, NULL, NULL};
    if (options.left)
        LQ_TRY(allocate(options.device, &result->left, options.double_double, "U"));
    if (options.right)
        LQ_TRY(allocate(options.device, &result->right, options.double_double, "V"));
    return lq_device_allocate(options.device, a->count * k * sizeof *result->values,
                              "the singular values", (void **)&result->values);
}

static bool is_triangular(const lq_matrix *a, bool upper)
{
    size_t n = a->columns, parts = a->is_complex ? 2 : 1;
    if (a->rows != n)
        return false;
    const double *row = a->entries;
    for (size_t member = 0; member < a->count; member++)
        for (size_t i = 0; i < n; i++, row += n * parts)
            for (size_t k = upper ? 0 : (i + 1) * parts; k < (upper ? i : n) * parts; k++)
                if (row[k] != 0)
                    return false;
    return true;
}

/* A wide or lower triangular matrix is taken as its adjoint, for which U and V change places. */
static lq_svd_job job_for(const lq_svd_plan *plan, const lq_matrix *on_host)
{
    const lq_matrix *a = &plan->a;
    bool upper = is_triangular(on_host, true), lower = !upper && is_triangular(on_host, false);
    bool adjoint = a->rows < a->columns || lower;
    return (lq_svd_job){
        .rows = (int)(adjoint ? a->columns : a->rows),
        .columns = (int)(adjoint ? a->rows : a->columns),
        .count = a->count,
        .conjugated = adjoint,
        .triangular = upper || lower,
        .max_sweeps = plan->options.max_sweeps ? plan->options.max_sweeps : LQ_SVD_MAX_SWEEPS,
        .a = view_of(a, adjoint),
        .left = view_of(adjoint ? &plan->result.right : &plan->result.left, false),
        .right = view_of(adjoint ? &plan->result.left : &plan->result.right, false),
        .values = plan->result.values,
    };
}

static double work_of_one(const lq_matrix *a)
{
    return (double)a->rows * (double)a->columns * fmin((double)a->rows, (double)a->columns);
}

/* The plain method serves many matrices at once, and the blocked one has a fixed cost for each. */
static bool suits_blocks(const lq_matrix *a, lq_svd_options options)
{
    if (options.double_double || options.method != LQ_SVD_AUTO)
        return !options.double_double && options.method == LQ_SVD_BLOCKED;
    return work_of_one(a) >= 4e6 * fmin((double)a->count, options.device == LQ_GPU ? 64 : 4);
}

bool lq_svd_suits_gpu(const lq_matrix *a, lq_svd_options options)
{
    options.device = LQ_GPU;
    double work = work_of_one(a) * (double)a->count * (a->is_complex ? 4 : 1);
    return work >= (suits_blocks(a, options) ? 2e9 : options.double_double ? 1e8 : 5e8);
}

/* The host hands out memory that it does not have, so the sum is checked before any is taken. */
static lq_error check_memory(const lq_matrix *a, lq_svd_options options)
{
    double m = fmax((double)a->rows, (double)a->columns),
           n = fmin((double)a->rows, (double)a->columns);
    double results = (double)a->count * n *
                     ((double)a->rows * options.left + (double)a->columns * options.right);
    bool vectors = options.left || options.right;
    double work = suits_blocks(a, options) ? m * n + (vectors ? 8 : 6) * n * n
                                           : (vectors ? 2 : 1) * m * n + n * n;
    double size = (results + work) * (a->is_complex ? 16 : 8) * (options.double_double ? 2 : 1);
    return size > 1e8 ? lq_device_check_memory(options.device, size, "the SVD") : NULL;
}

lq_error lq_svd_plan_open(const lq_matrix *a, lq_svd_options options, lq_svd_plan *plan)
{
    *plan = (lq_svd_plan){.a = *a, .options = options};
    plan->a.low = NULL;
    if (options.device == LQ_GPU) {
        plan->a.entries = NULL;
        LQ_TRY(allocate(LQ_GPU, &plan->a, false, "the matrix"));
    }
    LQ_TRY(check_memory(a, options));
    LQ_TRY(allocate_results(plan, a->rows < a->columns ? a->rows : a->columns));
    plan->job = job_for(plan, a);
    LQ_TRY(
        lq_device_allocate(options.device, sizeof(int), "a flag", (void **)&plan->job.unconverged));
    plan->kernels = lq_svd_kernels_for(options.device, a->is_complex, options.double_double);
    if (suits_blocks(a, options))
        return lq_blocked_open(plan->kernels, &plan->job, &plan->blocked);
    return NULL;
}

static lq_svd_job single_job(const lq_svd_plan *plan, size_t index)
{
    lq_svd_job job = plan->job;
    job.count = 1;
    job.values += index * job.columns;
    lq_svd_view *views[] = {&job.a, &job.left, &job.right};
    for (int i = 0; i < 3; i++)
        if (views[i]->high)
            views[i]->high += index * views[i]->matrix_step * (plan->a.is_complex ? 2 : 1);
    return job;
}

/* What the blocked method cannot do goes to the plain one, unless it was asked for by name. */
static lq_error run_blocked(lq_svd_plan *plan, bool *converged)
{
    for (size_t index = 0; index < plan->job.count && *converged; index++) {
        lq_svd_job job = single_job(plan, index);
        lq_blocked_outcome outcome;
        LQ_TRY(lq_blocked_run(plan->blocked, job, &outcome));
        if (outcome == LQ_BLOCKED_UNCONVERGED && plan->options.method == LQ_SVD_BLOCKED) {
            *converged = false;
        } else if (outcome != LQ_BLOCKED_DONE) {
            lq_detail("going over to the plain method");
            LQ_TRY(lq_run_plain_jacobi(plan->kernels, &job));
        }
    }
    return NULL;
}

lq_error lq_svd_plan_run(lq_svd_plan *plan)
{
    lq_device device = plan->options.device;
    bool converged = true;
    int unconverged;
    LQ_TRY(lq_device_zero(device, plan->job.unconverged, sizeof(int)));
    LQ_TRY(plan->blocked ? run_blocked(plan, &converged)
                         : lq_run_plain_jacobi(plan->kernels, &plan->job));
    LQ_TRY(lq_device_copy(device, &unconverged, plan->job.unconverged, sizeof(int)));
    if (unconverged || !converged)
        return lq_fail(LQ_UNCONVERGED, "the columns are not orthogonal after %d sweeps",
                       plan->job.max_sweeps);
    return NULL;
}

void lq_svd_plan_close(lq_svd_plan *plan)
{
    lq_device device = plan->options.device;
    const lq_svd_result *result = &plan->result;
    void *owned[] = {device == LQ_GPU ? plan->a.entries : NULL,
                     result->values,
                     result->left.entries,
                     result->left.low,
                     result->right.entries,
                     result->right.low,
                     plan->job.unconverged};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        lq_device_free(device, owned[i]);
    lq_blocked_close(plan->blocked);
    *plan = (lq_svd_plan){0};
}
