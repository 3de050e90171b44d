/* Host memory. Release all of it with free(). */
#ifndef LQ_CORE_MEMORY_H
#define LQ_CORE_MEMORY_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LQ_CACHE_LINE = 64, LQ_HUGE_PAGE = 2 << 20 };

static inline uint64_t lq_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* For small objects, whose size no input decides. If even that much is missing, no error could
 * be built either, so these end the process with status 1. lq_new gives zeroed memory. */
LQ_NEVER_NULL void *lq_new(size_t size);
LQ_NEVER_NULL void *lq_resize(void *memory, size_t size);
LQ_NEVER_NULL void *lq_allocated(void *memory);

/* Returns `array` with room for element `index`, zeroed from the old room on. */
LQ_NEVER_NULL void *lq_reach(void *array, size_t *room, size_t index, size_t element_size);

/* As lq_resize, for an array that may grow to megabytes: it then gets huge pages. */
LQ_NEVER_NULL void *lq_resize_large(void *memory, size_t size);

/* The bytes that this process can still take, given the machine, its cgroup and its ulimit. */
uint64_t lq_memory_available(void);

/* Fails, naming both sizes, unless `size` bytes are available for `purpose` ("a 32^4 field"). */
LQ_CHECKED lq_error lq_check_memory(double size, uint64_t available, const char *purpose);

/* For anything large: checked against the memory at hand, aligned for vectors, not zeroed. */
LQ_CHECKED lq_error lq_allocate(size_t size, const char *purpose, void **memory);

bool lq_is_zero(const void *memory, size_t size);

/* The huge pages that lie wholly within some memory from the heap. There may be none. */
typedef struct {
    char *start, *end;
} lq_pages;
lq_pages lq_pages_within(void *memory, size_t size);

/* Hands the pages back. Their addresses then read as zeros, and take memory only when written to.
 * False if nothing has changed, as with locked memory. */
LQ_CHECKED bool lq_discard(lq_pages pages);

/* As memset to 0 for memory from the heap, but a large size takes next to no time or memory. */
void lq_zero(void *memory, size_t size);

/* For threads that fill new memory up to `end` in small pieces, in order, to call for each piece.
 * It has one of them fault in each huge page early. Else all would, and each would clear a copy. */
void lq_fault_ahead(void *piece, size_t size, const void *end, int threads);

#endif
