/* Passes a sequence of items through three stages, on several threads. No thread waits for its
 * item's turn at the last stage: whoever completes the oldest item finishes all that are ready. */
#ifndef LQ_CORE_CONVEYOR_H
#define LQ_CORE_CONVEYOR_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

/* An item's memory starts as all zero, and serves later items as it was left. The stages run at
 * the same time as each other. */
typedef struct {
    size_t item_size;
    lq_error (*take)(void *state, void *item, bool *is_last); /* one at a time */
    lq_error (*work)(void *state, void *item);   /* side by side, on the thread that took it */
    lq_error (*finish)(void *state, void *item); /* one at a time, in the order of taking */
    void (*release)(void *item);                 /* or NULL */
} lq_stages;

/* Takes at least one item. The error is that of the first item that fails, whatever the number of
 * threads. The items before it are finished, and none after it. */
LQ_CHECKED lq_error lq_convey(const lq_stages *stages, void *state, int threads);

#endif
