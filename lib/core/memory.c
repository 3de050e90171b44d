#include "core/memory.h"

#include "core/text.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

void *lq_allocated(void *memory)
{
    if (!memory) {
        fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
        exit(LQ_FAILURE);
    }
    return memory;
}

void *lq_new(size_t size)
{
    return lq_allocated(calloc(1, size ? size : 1));
}

void *lq_resize(void *memory, size_t size)
{
    return lq_allocated(realloc(memory, size ? size : 1));
}

void *lq_reach(void *array, size_t *room, size_t index, size_t element_size)
{
    if (index < *room)
        return array;
    size_t wanted = 2 * index + 1;
    char *grown = lq_resize(array, wanted * element_size);
    memset(grown + *room * element_size, 0, (wanted - *room) * element_size);
    *room = wanted;
    return grown;
}

void *lq_resize_large(void *memory, size_t size)
{
    char *resized = lq_resize(memory, size);
    if (size >= LQ_HUGE_PAGE) {
        /* The whole mapping, since the next realloc could not move one that is split. */
        size_t lead = (uintptr_t)resized % (size_t)sysconf(_SC_PAGESIZE);
        madvise(resized - lead, lead + malloc_usable_size(resized), MADV_HUGEPAGE);
    }
    return resized;
}

/* What follows `prefix` on the first line that starts with it, or NULL. */
static char *line_after(const char *path, const char *prefix)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *line = NULL, *rest = NULL;
    size_t capacity = 0, skip = strlen(prefix);
    while (!rest && getline(&line, &capacity, file) > 0)
        if (strncmp(line, prefix, skip) == 0)
            rest = lq_format("%.*s", (int)strcspn(line + skip, "\n"), line + skip);
    free(line);
    fclose(file);
    return rest;
}

/* The number after `prefix`, times `unit`; UINT64_MAX where there is none. */
static uint64_t amount_after(const char *path, const char *prefix, uint64_t unit)
{
    char *text = line_after(path, prefix), *end = text;
    uint64_t amount = text ? strtoull(text, &end, 10) * unit : 0;
    if (end == text)
        amount = UINT64_MAX;
    free(text);
    return amount;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
    return limit - lq_least(limit, used);
}

/* A batch system puts its limit on one of the groups above the job's own. */
static uint64_t cgroup_limit(void)
{
    uint64_t limit = UINT64_MAX;
    char *group = line_after("/proc/self/cgroup", "0::");
    for (char *cut = group ? strchr(group, '\0') : NULL; cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        char *path = lq_format("/sys/fs/cgroup%s/memory.max", group);
        limit = lq_least(limit, amount_after(path, "", 1));
        free(path);
    }
    free(group);
    return limit;
}

uint64_t lq_memory_available(void)
{
    const char *status = "/proc/self/status";
    uint64_t available = amount_after("/proc/meminfo", "MemAvailable:", 1024);
    uint64_t group = cgroup_limit();
    if (group != UINT64_MAX)
        available = lq_least(available, left_of(group, amount_after(status, "VmRSS:", 1024)));
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        available =
            lq_least(available, left_of(space.rlim_cur, amount_after(status, "VmSize:", 1024)));
    return available;
}

lq_error lq_check_memory(double size, uint64_t available, const char *purpose)
{
    if (size <= (double)available)
        return NULL;
    return lq_fail(LQ_FAILURE, "not enough memory for %s: it needs %.4g GB, and %.4g GB are free",
                   purpose, size / 1e9, (double)available / 1e9);
}

lq_error lq_allocate(size_t size, const char *purpose, void **memory)
{
    size_t alignment = size >= LQ_HUGE_PAGE ? LQ_HUGE_PAGE : LQ_CACHE_LINE;
    *memory = NULL;
    if (size >= LQ_HUGE_PAGE)
        LQ_TRY(lq_check_memory((double)size, lq_memory_available(), purpose));
    if (posix_memalign(memory, alignment, size ? size : 1) != 0)
        return lq_fail(LQ_FAILURE, "not enough memory for %s: it needs %.4g GB", purpose,
                       (double)size / 1e9);
    if (size >= LQ_HUGE_PAGE)
        madvise(*memory, size, MADV_HUGEPAGE);
    return NULL;
}

bool lq_is_zero(const void *memory, size_t size)
{
    const char *bytes = memory;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

lq_pages lq_pages_within(void *memory, size_t size)
{
    size_t lead = lq_least(size, -(uintptr_t)memory % LQ_HUGE_PAGE);
    char *start = (char *)memory + lead;
    return (lq_pages){start, start + (size - lead) / LQ_HUGE_PAGE * LQ_HUGE_PAGE};
}

bool lq_discard(lq_pages pages)
{
    return pages.start == pages.end ||
           madvise(pages.start, (size_t)(pages.end - pages.start), MADV_DONTNEED) == 0;
}

void lq_zero(void *memory, size_t size)
{
    lq_pages pages = lq_pages_within(memory, size);
    if (!lq_discard(pages))
        pages.end = pages.start;
    memset(memory, 0, (size_t)(pages.start - (char *)memory));
    memset(pages.end, 0, (size_t)((char *)memory + size - pages.end));
}

void lq_fault_ahead(void *piece, size_t size, const void *end, int threads)
{
    const size_t room = (size_t)((const char *)end - (char *)piece);
    const size_t lead = (size_t)threads * LQ_HUGE_PAGE;
    for (size_t at = -(uintptr_t)piece % LQ_HUGE_PAGE; threads > 1 && at < size && at + lead < room;
         at += LQ_HUGE_PAGE) /* a write that cannot undo another thread's */
        __atomic_fetch_add((volatile char *)piece + at + lead, 0, __ATOMIC_RELAXED);
}
