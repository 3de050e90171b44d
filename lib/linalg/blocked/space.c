#include "linalg/blocked/space.h"

#include "core/log.h"
#include "core/memory.h"
#include "device/arena.h"

#include <stdlib.h>

static size_t entry_size(const lq_blocked *b)
{
    return (b->kernels.is_complex ? 2 : 1) * sizeof(double);
}

static lq_block take_block(const lq_blocked *b, lq_arena *from, int rows)
{
    return (lq_block){lq_arena_take(from, entry_size(b) * rows * b->columns), rows, b->columns,
                      rows};
}

static size_t lay_out_device(lq_blocked *b, bool with_v)
{
    lq_arena from = {b->memory, 0};
    b->q = take_block(b, &from, b->rows);
    b->stack = take_block(b, &from, (with_v ? 2 : 1) * b->columns);
    b->spare = take_block(b, &from, b->stack.rows);
    b->gram = take_block(b, &from, b->columns);
    b->square = take_block(b, &from, b->columns);
    b->device_profiles = lq_arena_take(&from, b->rows * sizeof(lq_profile));
    b->row_list = lq_arena_take(&from, b->rows * sizeof(int));
    b->column_list = lq_arena_take(&from, b->columns * sizeof(lq_coupling));
    return from.used;
}

static size_t lay_out_host(lq_blocked *b)
{
    lq_arena from = {b->host_memory, 0};
    b->profiles = lq_arena_take(&from, b->rows * sizeof *b->profiles);
    b->row_order = lq_arena_take(&from, b->rows * sizeof(int));
    b->places = lq_arena_take(&from, b->rows * sizeof(int));
    b->column_order = lq_arena_take(&from, b->columns * sizeof(int));
    b->pivots = lq_arena_take(&from, b->columns * sizeof *b->pivots);
    b->ranking = lq_arena_take(&from, b->columns * sizeof *b->ranking);
    b->couplings = lq_arena_take(&from, b->columns * sizeof *b->couplings);
    b->clusters = lq_arena_take(&from, b->columns * sizeof *b->clusters);
    return from.used;
}

lq_error lq_blocked_open(lq_svd_kernels kernels, const lq_svd_job *job, lq_blocked **blocked)
{
    const char *purpose = "the SVD's workspace";
    lq_blocked *b = *blocked = lq_new(sizeof *b);
    *b = (lq_blocked){.kernels = kernels, .rows = job->rows, .columns = job->columns};
    bool with_v = job->right.high || (job->left.high && job->rows == job->columns);
    LQ_TRY(lq_device_allocate(kernels.device, lay_out_device(b, with_v), purpose, &b->memory));
    lay_out_device(b, with_v);
    LQ_TRY(lq_allocate(lay_out_host(b), purpose, &b->host_memory));
    lay_out_host(b);
    LQ_TRY(lq_blas_open(kernels.device, kernels.is_complex, &b->blas));
    /* A wide panel forms a long product of sines as a difference, and loses its last digits. */
    b->blas.narrow_panels = job->triangular;
    return NULL;
}

void lq_blocked_close(lq_blocked *blocked)
{
    if (!blocked)
        return;
    lq_blas_close(&blocked->blas);
    lq_device_free(blocked->kernels.device, blocked->memory);
    free(blocked->host_memory);
    free(blocked);
}

lq_block lq_part_of(const lq_blocked *b, lq_block whole, int row, int column, int rows, int columns)
{
    size_t offset = ((size_t)column * whole.step + row) * entry_size(b) / sizeof(double);
    return (lq_block){whole.entries + offset, rows, columns, whole.step};
}

lq_error lq_gather_into(const lq_blocked *b, lq_block to, lq_gather_job job)
{
    job.to = lq_view_of(to);
    job.rows = to.rows;
    job.columns = to.columns;
    return b->kernels.passes->gather(&job);
}

lq_error lq_take_profiles(lq_blocked *b, lq_profile_job job)
{
    job.profiles = b->device_profiles;
    LQ_TRY(b->kernels.passes->profile(&job));
    return lq_device_copy(b->kernels.device, b->profiles, job.profiles,
                          job.columns * sizeof *b->profiles);
}

lq_error lq_send_order(const lq_blocked *b, int *list, const int *order, int count)
{
    return lq_device_copy(b->kernels.device, list, order, count * sizeof *order);
}

double lq_milliseconds_in(const lq_blocked *b)
{
    return 1e3 * (lq_seconds() - b->started);
}

static int by_falling_key(const void *first, const void *second)
{
    const lq_ranked *a = first, *b = second;
    return a->key == b->key ? a->place - b->place : a->key < b->key ? 1 : -1;
}

void lq_sort_profiles(lq_blocked *b, int *order)
{
    for (int j = 0; j < b->columns; j++)
        b->ranking[j] = (lq_ranked){b->profiles[j].squared_norm, j};
    qsort(b->ranking, b->columns, sizeof *b->ranking, by_falling_key);
    for (int j = 0; j < b->columns; j++) {
        order[j] = b->ranking[j].place;
        b->profiles[j] = (lq_profile){.squared_norm = b->ranking[j].key};
    }
}

lq_error lq_cholesky_step(lq_blocked *b, lq_block q, lq_block r, bool *exists)
{
    lq_blas *blas = &b->blas;
    LQ_TRY(blas->call->gram(blas, q, r));
    LQ_TRY(blas->call->cholesky(blas, r, exists));
    return *exists ? blas->call->divide(blas, q, r) : NULL;
}
