/* Keeps the last groups of a sequence of records in a scratch file under $TMPDIR. */
#ifndef LQ_IO_TAIL_H
#define LQ_IO_TAIL_H

#include "io/writer.h"

typedef struct lq_tail lq_tail;

/* `groups` is at least 1. */
LQ_CHECKED lq_error lq_tail_new(uint64_t groups, lq_tail **tail);
void lq_tail_free(lq_tail *tail);

LQ_CHECKED lq_error lq_tail_put(lq_tail *tail, const lq_record *record, bool starts_group);

/* Writes out what is kept, once. */
LQ_CHECKED lq_error lq_tail_replay(lq_tail *tail, lq_writer *writer);

#endif
