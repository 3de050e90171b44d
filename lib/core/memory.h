/* Host memory. Release all of it with free(). */
#ifndef LQ_CORE_MEMORY_H
#define LQ_CORE_MEMORY_H

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

/* For small objects, whose size no input decides. If even that much is missing, no error could
 * be built either, so these end the process with status 1. lq_new gives zeroed memory. */
LQ_NEVER_NULL void *lq_new(size_t size);
LQ_NEVER_NULL void *lq_resize(void *memory, size_t size);
LQ_NEVER_NULL void *lq_allocated(void *memory);

/* As lq_resize, for an array that may grow to megabytes: it then gets huge pages. */
LQ_NEVER_NULL void *lq_resize_large(void *memory, size_t size);

/* The bytes that this process can still take, given the machine, its cgroup and its ulimit. */
uint64_t lq_memory_available(void);

/* Fails, naming both sizes, unless `size` bytes are available for `purpose` ("a 32^4 field"). */
LQ_CHECKED lq_error lq_check_memory(double size, uint64_t available, const char *purpose);

/* For anything large: checked against the memory at hand, aligned for vectors, not zeroed. */
LQ_CHECKED lq_error lq_allocate(size_t size, const char *purpose, void **memory);

#endif
