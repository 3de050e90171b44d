/* The text header of a record: keys with values, in order, and the history of the record. */
#ifndef LQ_IO_HEADER_H
#define LQ_IO_HEADER_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LQ_MAX_HEADER_SIZE = 16 << 20, LQ_MAX_HEADER_KEYS = 4096 };

/* All zero is an empty header. Keys are made of letters, digits, '_', '.' and '-', and none is
 * "history". Values are any text; the stream escapes what it must. */
typedef struct {
    struct lq_header_entry {
        char *key, *value;
    } * entries;
    size_t entry_count;
    char **history; /* oldest first: one line for each tool that made or changed the record */
    size_t history_count;
} lq_header;

/* NULL if the key is absent. */
const char *lq_header_get(const lq_header *header, const char *key);

/* False if the key is absent. */
bool lq_header_is(const lq_header *header, const char *key, const char *value);

/* These fail, naming the key, if it is absent or not such a number. */
LQ_CHECKED lq_error lq_header_get_unsigned(const lq_header *header, const char *key,
                                           uint64_t *value);
LQ_CHECKED lq_error lq_header_get_real(const lq_header *header, const char *key, double *value);

/* A key that is there already keeps its place. */
LQ_PRINTF(3) void lq_header_set(lq_header *header, const char *key, const char *format, ...);
void lq_header_remove(lq_header *header, const char *key);
void lq_header_remove_prefixed(lq_header *header, const char *prefix);
void lq_header_add_history(lq_header *header, const char *line);

/* Replaces what `to` held. */
void lq_header_copy(lq_header *to, const lq_header *from);

/* Sets those keys of a NULL-terminated list that `from` has. */
void lq_header_copy_keys(lq_header *to, const lq_header *from, const char *const *keys);
void lq_header_clear(lq_header *header);

/* The header as the stream stores it, for the caller to free, and the way back. */
LQ_NEVER_NULL char *lq_header_text(const lq_header *header);
LQ_CHECKED lq_error lq_header_parse(const char *text, size_t size, lq_header *header);

#endif
