#include "table/dictionary.h"

#include "core/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t number;
} entry;

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->text, ((const entry *)b)->text);
}

size_t lq_number_of(lq_dictionary *dictionary, const char *text)
{
    if (dictionary->count > 0 && strcmp(dictionary->texts[dictionary->last], text) == 0)
        return dictionary->last;
    entry **found = tfind(&(entry){text, 0}, &dictionary->tree, compare_entries);
    if (found)
        return dictionary->last = (*found)->number;
    size_t size = strlen(text) + 1;
    entry *added = lq_new(sizeof *added + size);
    *added = (entry){memcpy(added + 1, text, size), dictionary->count++};
    lq_allocated(tsearch(added, &dictionary->tree, compare_entries));
    dictionary->texts =
        lq_reach(dictionary->texts, &dictionary->room, added->number, sizeof *dictionary->texts);
    dictionary->texts[added->number] = added->text;
    return dictionary->last = added->number;
}

void lq_clear_dictionary(lq_dictionary *dictionary)
{
    tdestroy(dictionary->tree, free);
    free(dictionary->texts);
    *dictionary = (lq_dictionary){0};
}
