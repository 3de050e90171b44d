/* Walks through inputs, the archives in them and the files in those, record by record, on the
 * caller's thread. Most callers want io/reader.h, which runs this in the background. */
#ifndef LQ_IO_SCAN_H
#define LQ_IO_SCAN_H

#include "core/command.h"
#include "io/herald.h"
#include "io/place.h"
#include "io/record.h"
#include "io/source.h"

typedef struct lq_scan lq_scan;

typedef enum {
    LQ_READ_ALL,
    LQ_READ_HEADERS,   /* payloads are left out, unchecked */
    LQ_READ_SALVAGE,   /* damage in a stream is a warning, and the whole records are delivered */
    LQ_READ_VERIFYING, /* payloads are checked in full, but may be left out */
    /* Only for lq_for_each_record: a record may be visited before its payload is read. The visitor
     * can hand it to lq_writer_put. Otherwise it is checked afterwards, unless it was enough. */
    LQ_READ_IN_PASSING,
} lq_reading;

/* Reads `first`, unless NULL, and closes it; then the NULL-terminated `paths`, unless NULL. */
lq_scan *lq_scan_new(lq_source *first, const char *const *paths, const lq_command *command,
                     lq_reading reading);
void lq_scan_free(lq_scan *scan);

/* Before the first record. */
void lq_scan_set_herald(lq_scan *scan, lq_herald herald);

/* As lq_reader_next. `place` starts as all zero, and is reused. Errors name their place. */
LQ_CHECKED lq_error lq_scan_next(lq_scan *scan, lq_record *record, lq_place *place, bool *found);

#endif
