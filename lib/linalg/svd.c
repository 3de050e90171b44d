#include "linalg/svd.h"

#include "core/memory.h"
#include "linalg/svd_plan.h"

#include <stdlib.h>

/* Moves an array of the plan's to the host. */
static lq_error fetch(lq_device device, void **source, size_t size, void **target)
{
    *target = NULL;
    if (device == LQ_CPU || !*source) {
        *target = *source;
        *source = NULL;
        return NULL;
    }
    LQ_TRY(lq_allocate(size, "the results", target));
    return lq_device_copy(device, *target, *source, size);
}

static lq_error fetch_matrix(lq_device device, lq_matrix *source, lq_matrix *target)
{
    size_t size = lq_matrix_doubles(source) * sizeof(double);
    LQ_TRY(fetch(device, (void **)&source->entries, size, (void **)&target->entries));
    return fetch(device, (void **)&source->low, size, (void **)&target->low);
}

static lq_error run_once(const lq_matrix *a, lq_svd_plan *plan, lq_svd_result *result)
{
    lq_device device = plan->options.device;
    if (device == LQ_GPU)
        LQ_TRY(lq_device_copy(device, plan->a.entries, a->entries,
                              lq_matrix_doubles(a) * sizeof(double)));
    LQ_TRY(lq_svd_plan_run(plan));
    LQ_TRY(fetch_matrix(device, &plan->result.left, &result->left));
    LQ_TRY(fetch_matrix(device, &plan->result.right, &result->right));
    return fetch(device, (void **)&plan->result.values,
                 a->count * result->left.columns * sizeof *result->values,
                 (void **)&result->values);
}

lq_error lq_svd(const lq_matrix *a, lq_svd_options options, lq_svd_result *result)
{
    size_t k = a->rows < a->columns ? a->rows : a->columns;
    *result = (lq_svd_result){.left = {a->count, a->rows, k, a->is_complex, NULL, NULL},
                              .right = {a->count, a->columns, k, a->is_complex, NULL, NULL}};
    if (a->count == 0 || k == 0)
        return NULL;
    LQ_TRY(lq_matrix_check_limits(a));
    LQ_TRY(lq_matrix_check_finite(a));
    lq_svd_plan plan;
    lq_error error = lq_svd_plan_open(a, options, &plan);
    if (!error)
        error = run_once(a, &plan, result);
    lq_svd_plan_close(&plan);
    if (error)
        lq_svd_free(result);
    return error;
}

void lq_svd_free(lq_svd_result *result)
{
    free(result->values);
    result->values = NULL;
    lq_matrix_free(&result->left);
    lq_matrix_free(&result->right);
}
