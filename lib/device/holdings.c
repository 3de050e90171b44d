/* The memory that is held on the card. CUDA takes longer to allocate and free a small field than to
 * work on it, so a few freed blocks are kept. All work runs in order, so they need no waiting for.
 */
#include "core/log.h"
#include "core/memory.h"
#include "device/cuda.h"

#include <stdlib.h>

enum { MOST_SPARE = 256 << 20 };

typedef struct holding {
    struct holding *next;
    void *memory;
    size_t size;
    bool is_spare;
} holding;

static holding *holdings;
static size_t used, most_used, spare;

static void report(void)
{
    lq_detail("held at most %.1f MB on the card", (double)most_used / 1e6);
}

static void release(holding **link)
{
    holding *old = *link;
    *link = old->next;
    lq_cuda.free(old->memory);
    free(old);
}

lq_error lq_cuda_find_room(double size, uint64_t *available)
{
    LQ_TRY(lq_cuda.free_memory(available));
    if (size <= (double)*available || spare == 0)
        return NULL;
    for (holding **link = &holdings; *link;)
        if ((*link)->is_spare)
            release(link);
        else
            link = &(*link)->next;
    spare = 0;
    return lq_cuda.free_memory(available);
}

static lq_error allocate(size_t size, const char *purpose)
{
    void *memory;
    LQ_TRY(lq_device_check_memory(LQ_GPU, (double)size, purpose));
    LQ_TRY(lq_error_at(lq_cuda.allocate(size, &memory), "no GPU memory for %s", purpose));
    holding *new = lq_new(sizeof *new);
    *new = (holding){holdings, memory, size, false};
    holdings = new;
    return NULL;
}

lq_error lq_cuda_take_memory(size_t size, const char *purpose, void **memory)
{
    holding *found = holdings;
    while (found && !(found->is_spare && found->size == size))
        found = found->next;
    *memory = NULL;
    if (found) {
        found->is_spare = false;
        spare -= size;
    } else {
        LQ_TRY(allocate(size, purpose));
        found = holdings;
    }
    *memory = found->memory;
    if (most_used == 0 && size > 0)
        atexit(report);
    used += size;
    most_used = used > most_used ? used : most_used;
    return NULL;
}

void lq_cuda_return_memory(void *memory)
{
    holding **link = &holdings;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    if (!memory || !*link)
        return;
    holding *old = *link;
    used -= old->size;
    old->is_spare = spare + old->size <= MOST_SPARE;
    if (old->is_spare)
        spare += old->size;
    else
        release(link);
}
