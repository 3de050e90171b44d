/* Large copies between host and card. CUDA passes ordinary memory through a pinned buffer on one
 * thread, at a quarter of the bus's speed, and pinning a field takes longer than moving it. So
 * each of several threads has a small pinned buffer, and the bus serves one while others copy. */
#include "core/memory.h"
#include "core/threads.h"
#include "device/cuda.h"

#include <omp.h>
#include <pthread.h>
#include <string.h>

/* A piece is a huge page, so that no two threads fault on the same one. */
enum { PIECE = 2 << 20, LEAST_SIZE = 2 * PIECE };

static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;
static void *pinned;

typedef lq_error piece_mover(void *to, const void *from, size_t size, void *buffer);

static lq_error upload(void *to, const void *from, size_t size, void *buffer)
{
    if (lq_is_zero(from, size))
        return lq_cuda.zero(to, size);
    return lq_cuda.copy(to, memcpy(buffer, from, size), size);
}

static lq_error download(void *to, const void *from, size_t size, void *buffer)
{
    LQ_TRY(lq_cuda.copy(buffer, from, size));
    memcpy(to, buffer, size);
    return NULL;
}

static lq_error move_pieces(piece_mover *move, char *to, const char *from, size_t size)
{
    if (!pinned)
        LQ_TRY(lq_cuda.allocate_pinned((size_t)LQ_MOST_MOVERS * PIECE, &pinned));
    lq_error first = NULL;
#pragma omp parallel num_threads(lq_movers_for(size))
    {
        char *buffer = (char *)pinned + (size_t)omp_get_thread_num() * PIECE;
        lq_error error = lq_cuda.join();
#pragma omp for schedule(dynamic) nowait
        for (size_t at = 0; at < size; at += PIECE)
            if (!error)
                error = move(to + at, from + at, size - at < PIECE ? size - at : PIECE, buffer);
#pragma omp critical
        first = lq_first_error(first, error);
    }
    return first;
}

lq_error lq_cuda_transfer(void *to, const void *from, size_t size)
{
    bool up = lq_cuda.holds(to);
    if (size == 0 || up == lq_cuda.holds(from))
        return lq_cuda.copy(to, from, size);
#ifdef LQ_WITH_CUDA
    bool in_words = ((uintptr_t)(up ? to : from) | size) % sizeof(uint32_t) == 0;
    if (in_words && size <= (up ? LQ_SMALL_UPLOAD : LQ_SMALL_DOWNLOAD))
        return (up ? lq_cuda_upload_small : lq_cuda_download_small)(to, from, size);
#endif
    if (size < LEAST_SIZE || lq_movers_for(size) == 1)
        return lq_cuda.copy(to, from, size);
    pthread_mutex_lock(&in_use);
    lq_error error = move_pieces(up ? upload : download, to, from, size);
    pthread_mutex_unlock(&in_use);
    return error;
}
