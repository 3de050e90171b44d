#include "linalg/blocked/space.h"

#include "core/log.h"
#include "core/memory.h"
#include "device/arena.h"

#include <stdlib.h>

/* A step of many cache lines would put all of a row into a few sets of the cache. */
static lq_block take_block(const lq_blocked *b, lq_arena *from, int rows, int columns)
{
    int step = rows % 64 ? rows : rows + 16;
    size_t size = sizeof(double) * lq_blas_parts(&b->blas) * step * columns;
    return (lq_block){lq_arena_take(from, size), rows, columns, step};
}

static size_t lay_out_device(lq_blocked *b, bool with_v)
{
    lq_arena from = {b->memory, 0};
    int n = b->columns;
    b->q = take_block(b, &from, b->rows, n);
    b->stack = take_block(b, &from, n, (with_v ? 2 : 1) * n);
    b->spare = take_block(b, &from, n, b->stack.columns);
    b->gram = take_block(b, &from, n, n);
    b->square = take_block(b, &from, n, n);
    b->q_scales = take_block(b, &from, n, LQ_SCALE_ROWS).entries;
    b->v_scales = take_block(b, &from, n, LQ_SCALE_ROWS).entries;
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
    LQ_TRY(lq_blas_open(kernels.device, kernels.is_complex, &b->blas));
    /* A wide panel forms a long product of sines as a difference, and loses its last digits. */
    b->blas.narrow_panels = job->triangular;
    bool with_v = job->right.high || (job->left.high && job->rows == job->columns);
    LQ_TRY(lq_device_allocate(kernels.device, lay_out_device(b, with_v), purpose, &b->memory));
    lay_out_device(b, with_v);
    LQ_TRY(lq_allocate(lay_out_host(b), purpose, &b->host_memory));
    lay_out_host(b);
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

lq_error lq_gather_into(const lq_blocked *b, lq_block to, lq_gather_job job)
{
    job.to = lq_view_of(to);
    job.rows = to.rows;
    job.columns = to.columns;
    return b->kernels.passes->gather(&job);
}

lq_error lq_keep_upper(const lq_blocked *b, lq_block to, lq_block from)
{
    return lq_gather_into(b, to, (lq_gather_job){.from = lq_view_of(from), .upper = true});
}

lq_error lq_move_columns(const lq_blocked *b, lq_block to, lq_block from, const int *order)
{
    return b->kernels.passes->move(&(lq_gather_job){lq_view_of(to), lq_view_of(from), to.rows,
                                                    to.columns, .from_columns = order});
}

lq_error lq_take_profiles(lq_blocked *b, lq_profile_job job)
{
    job.profiles = b->device_profiles;
    LQ_TRY(b->kernels.passes->profile(&job));
    return lq_device_copy(b->kernels.device, b->profiles, job.profiles,
                          job.columns * sizeof *b->profiles);
}

lq_error lq_profile_square(lq_blocked *b, lq_svd_view square)
{
    return lq_take_profiles(b, (lq_profile_job){square, b->columns, b->columns, 0, NULL});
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
