/* One allocation, shared out among several arrays. The same calls without memory find its size. */
#ifndef LQ_DEVICE_ARENA_H
#define LQ_DEVICE_ARENA_H

#include <stddef.h>

typedef struct {
    char *memory;
    size_t used;
} lq_arena;

static inline void *lq_arena_take(lq_arena *from, size_t size)
{
    enum { ALIGNMENT = 256 };
    void *piece = from->memory ? from->memory + from->used : NULL;
    from->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return piece;
}

#endif
