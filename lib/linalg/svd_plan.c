#include "linalg/svd_plan.h"

#include "linalg/jacobi.h"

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

/* A wide matrix is decomposed as its adjoint, for which U and V change places. */
static lq_svd_job job_for(const lq_svd_plan *plan)
{
    const lq_matrix *a = &plan->a;
    bool wide = a->rows < a->columns;
    return (lq_svd_job){
        .rows = (int)(wide ? a->columns : a->rows),
        .columns = (int)(wide ? a->rows : a->columns),
        .count = a->count,
        .conjugated = wide,
        .max_sweeps = plan->options.max_sweeps ? plan->options.max_sweeps : LQ_SVD_MAX_SWEEPS,
        .a = view_of(a, wide),
        .left = view_of(wide ? &plan->result.right : &plan->result.left, false),
        .right = view_of(wide ? &plan->result.left : &plan->result.right, false),
        .values = plan->result.values,
    };
}

static const lq_jacobi_kernel *kernel_of(const lq_svd_plan *plan)
{
    return lq_jacobi_for(plan->options.device, plan->a.is_complex, plan->options.double_double);
}

lq_error lq_svd_plan_open(const lq_matrix *shape, lq_svd_options options, lq_svd_plan *plan)
{
    *plan = (lq_svd_plan){.a = *shape, .options = options};
    plan->a.low = NULL;
    if (options.device == LQ_GPU) {
        plan->a.entries = NULL;
        LQ_TRY(allocate(LQ_GPU, &plan->a, false, "the matrix"));
    }
    LQ_TRY(allocate_results(plan, shape->rows < shape->columns ? shape->rows : shape->columns));
    plan->job = job_for(plan);
    LQ_TRY(
        lq_device_allocate(options.device, sizeof(int), "a flag", (void **)&plan->job.unconverged));
    return lq_device_allocate(options.device, kernel_of(plan)->workspace_size(&plan->job),
                              "the SVD's workspace", &plan->workspace);
}

lq_error lq_svd_plan_run(lq_svd_plan *plan)
{
    lq_device device = plan->options.device;
    int unconverged;
    LQ_TRY(lq_device_zero(device, plan->job.unconverged, sizeof(int)));
    LQ_TRY(kernel_of(plan)->run(&plan->job, plan->workspace));
    LQ_TRY(lq_device_copy(device, &unconverged, plan->job.unconverged, sizeof(int)));
    if (unconverged)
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
                     plan->job.unconverged,
                     plan->workspace};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        lq_device_free(device, owned[i]);
    *plan = (lq_svd_plan){0};
}
