/* Numbers texts from 0, in the order in which they are first seen. */
#ifndef LQ_TABLE_DICTIONARY_H
#define LQ_TABLE_DICTIONARY_H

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

void lq_clear_dictionary(lq_dictionary *dictionary);

#endif
