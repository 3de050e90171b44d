/* Numbers texts from 0, in the order in which they are first seen. */
#ifndef LQ_TABLE_DICTIONARY_H
#define LQ_TABLE_DICTIONARY_H

#include <stdbool.h>
#include <stddef.h>

/* All zero is empty. */
typedef struct {
    const char **texts;
    size_t count;
    size_t room, last; /* private from here on */
    void *tree;
} lq_dictionary;

/* A new text gets the number `count`, which then grows. */
size_t lq_number_of(lq_dictionary *dictionary, const char *text);

/* The same, but it tells whether the text was new, or gives the dictionary's own copy. */
bool lq_is_new(lq_dictionary *dictionary, const char *text);
const char *lq_intern(lq_dictionary *dictionary, const char *text);

/* Adds nothing. False if the text is not there. */
bool lq_look_up(const lq_dictionary *dictionary, const char *text, size_t *number);

void lq_clear_dictionary(lq_dictionary *dictionary);

#endif
