/* Picks records. They are counted in groups: a gauge field with the spinors that follow it is one,
 * and so is any other record. */
#ifndef LQ_IO_SELECTION_H
#define LQ_IO_SELECTION_H

#include "io/record.h"

/* The conditions apply in this order, each to what the one before has left. */
typedef struct {
    const char *kind; /* or NULL */
    bool by_config;
    uint64_t least_config, greatest_config;
    uint64_t drop, every, first;

    /* All zero at the start. */
    uint64_t candidates, taken; /* groups */
    bool in_field, group_taken;
} lq_selection;

typedef enum { LQ_LEAVE, LQ_TAKE_AS_NEW_GROUP, LQ_TAKE_INTO_GROUP, LQ_STOP } lq_verdict;

/* Reads "A-B", "A-", "-B" or "A". */
LQ_CHECKED lq_error lq_select_configs(lq_selection *selection, const char *range);

/* To be asked of every record in turn. LQ_STOP: neither this one nor any later is taken. */
lq_verdict lq_select(lq_selection *selection, const lq_record *record);

/* Whether no further record can be taken, whatever it is. */
bool lq_selection_is_complete(const lq_selection *selection);

#endif
