#include "io/name_set.h"

#include "core/memory.h"
#include "core/text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* An entry is the name, a NUL, and the text. */
static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *lq_name_set_find(const lq_name_set *set, const char *name)
{
    const char *const *entry = tfind(name, &set->root, compare);
    return entry ? *entry + strlen(name) + 1 : NULL;
}

bool lq_name_set_add(lq_name_set *set, const char *name, const char *text)
{
    if (lq_name_set_find(set, name))
        return false;
    lq_allocated(tsearch(lq_format("%s%c%s", name, '\0', text), &set->root, compare));
    return true;
}

void lq_name_set_clear(lq_name_set *set)
{
    tdestroy(set->root, free);
    set->root = NULL;
}
