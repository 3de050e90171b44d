#include "io/name_set.h"

#include "core/memory.h"
#include "core/text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name, *text;
    uint64_t count;
} entry;

static int compare(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static entry *find(const lq_name_set *set, const char *name)
{
    entry *const *found = tfind(&(entry){.name = (char *)name}, &set->root, compare);
    return found ? *found : NULL;
}

const char *lq_name_set_find(const lq_name_set *set, const char *name)
{
    const entry *found = find(set, name);
    return found ? found->text : NULL;
}

uint64_t lq_name_set_add(lq_name_set *set, const char *name, const char *text)
{
    entry *found = find(set, name);
    if (!found) {
        found = lq_new(sizeof *found);
        *found = (entry){lq_format("%s", name), lq_format("%s", text), 0};
        lq_allocated(tsearch(found, &set->root, compare));
    }
    return ++found->count;
}

static void release(void *opaque)
{
    entry *gone = opaque;
    free(gone->name);
    free(gone->text);
    free(gone);
}

void lq_name_set_clear(lq_name_set *set)
{
    tdestroy(set->root, release);
    set->root = NULL;
}
