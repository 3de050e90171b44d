#include "analysis/index.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>

/* A name's base, then a key and a value if they are given. A value counts by the number that it
 * starts with, so that all those that fit one another share a heading. */
static char *heading_of(const char *name, const lq_piece *key, const lq_piece *value)
{
    char *heading = lq_base_of(name);
    if (key)
        lq_append(&heading, "[%.*s", key->length, key->text);
    if (!value || value->length == 0)
        return heading;
    char *end;
    double number = strtod(value->text, &end);
    if (end > value->text)
        lq_append(&heading, "=%a", number + 0.0);
    else
        lq_append(&heading, "=%.*s", value->length, value->text);
    return heading;
}

/* These two free the heading. */
static void enter(lq_quote_index *index, char *heading, size_t place)
{
    size_t number = lq_number_of(&index->headings, heading);
    free(heading);
    index->lists = lq_reach(index->lists, &index->room, number, sizeof *index->lists);
    lq_candidates *list = &index->lists[number];
    if (list->count > 0 && list->places[list->count - 1] == place)
        return;
    list->places = lq_reach(list->places, &list->room, list->count, sizeof place);
    list->places[list->count++] = place;
}

static lq_candidates list_under(const lq_quote_index *index, char *heading)
{
    size_t number;
    bool found = lq_look_up(&index->headings, heading, &number);
    free(heading);
    return found ? index->lists[number] : (lq_candidates){0};
}

lq_quote_index lq_index_quotes(const lq_quotes *quotes)
{
    lq_quote_index index = {0};
    for (size_t i = 0; i < quotes->count; i++) {
        const char *name = quotes->results[i].full_name;
        enter(&index, heading_of(name, NULL, NULL), i);
        for (lq_pair_walk pair = lq_walk_pairs(name); lq_next_pair(&pair);) {
            enter(&index, heading_of(name, &pair.key, NULL), i);
            enter(&index, heading_of(name, &pair.key, &pair.value), i);
        }
    }
    return index;
}

void lq_clear_quote_index(lq_quote_index *index)
{
    for (size_t i = 0; i < index->headings.count; i++)
        free(index->lists[i].places);
    free(index->lists);
    lq_clear_dictionary(&index->headings);
    *index = (lq_quote_index){0};
}

lq_candidates lq_candidates_for(const lq_quote_index *index, const char *typed)
{
    lq_candidates fewest = list_under(index, heading_of(typed, NULL, NULL));
    for (lq_pair_walk pair = lq_walk_pairs(typed); lq_next_pair(&pair);) {
        lq_candidates list = list_under(index, heading_of(typed, &pair.key, &pair.value));
        fewest = list.count < fewest.count ? list : fewest;
    }
    return fewest;
}

bool lq_is_indexed(const lq_quote_index *index, const char *typed, const lq_piece *key)
{
    return list_under(index, heading_of(typed, key, NULL)).count > 0;
}
