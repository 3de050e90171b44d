/* A set of names, each with a text. All zero is an empty set. */
#ifndef LQ_IO_NAME_SET_H
#define LQ_IO_NAME_SET_H

#include <stdint.h>

typedef struct {
    void *root;
} lq_name_set;

/* The name's text, or NULL if it is not in the set. */
const char *lq_name_set_find(const lq_name_set *set, const char *name);

/* Returns how often the name has now been added. It keeps its first text. */
uint64_t lq_name_set_add(lq_name_set *set, const char *name, const char *text);
void lq_name_set_clear(lq_name_set *set);

#endif
