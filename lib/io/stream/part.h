/* What an interrupted writer left in FILE.part. */
#ifndef LQ_IO_STREAM_PART_H
#define LQ_IO_STREAM_PART_H

#include "io/record.h"

typedef struct {
    uint64_t records, size; /* the whole records at its start, and their bytes */
} lq_part;

/* Checks the file from its start. `last` receives the last whole record, or the checkpoint behind
 * it. A torn tail is no error, but a file that this lq could not have left is. */
LQ_CHECKED lq_error lq_read_part(int descriptor, const char *name, lq_part *part, lq_record *last);

#endif
