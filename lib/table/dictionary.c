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

bool lq_look_up(const lq_dictionary *dictionary, const char *text, size_t *number)
{
    entry **found = tfind(&(entry){text, 0}, &dictionary->tree, compare_entries);
    if (found)
        *number = (*found)->number;
    return found != NULL;
}

/* The rows of a table mostly repeat a text, or go through the texts in the same order again. */
size_t lq_number_of(lq_dictionary *dictionary, const char *text)
{
    for (size_t i = dictionary->last; i < dictionary->count && i < dictionary->last + 2; i++)
        if (strcmp(dictionary->texts[i], text) == 0)
            return dictionary->last = i;
    if (lq_look_up(dictionary, text, &dictionary->last))
        return dictionary->last;
    size_t size = strlen(text) + 1;
    entry *added = lq_new(sizeof *added + size);
    *added = (entry){memcpy(added + 1, text, size), dictionary->count++};
    lq_allocated(tsearch(added, &dictionary->tree, compare_entries));
    dictionary->texts =
        lq_reach(dictionary->texts, &dictionary->room, added->number, sizeof *dictionary->texts);
    dictionary->texts[added->number] = added->text;
    return dictionary->last = added->number;
}

bool lq_is_new(lq_dictionary *dictionary, const char *text)
{
    size_t known = dictionary->count;
    return lq_number_of(dictionary, text) == known;
}

const char *lq_intern(lq_dictionary *dictionary, const char *text)
{
    size_t number = lq_number_of(dictionary, text);
    return dictionary->texts[number];
}

void lq_clear_dictionary(lq_dictionary *dictionary)
{
    tdestroy(dictionary->tree, free);
    free(dictionary->texts);
    *dictionary = (lq_dictionary){0};
}
