/* Private to lib/io: the members of a tar or zip archive, one after the other. */
#ifndef LQ_IO_ARCHIVE_H
#define LQ_IO_ARCHIVE_H

#include "io/source.h"

typedef struct lq_archive lq_archive;

/* `*archive` is NULL if the source does not start as one does. The source stays the caller's. */
LQ_CHECKED lq_error lq_archive_open(lq_source *source, lq_archive **archive);
void lq_archive_free(lq_archive *archive);

/* The next member that is not a folder, named ARCHIVE(MEMBER), or NULL after the last. The one
 * before must have been read to its end and closed. `*name` lasts until the next call. */
LQ_CHECKED lq_error lq_archive_next(lq_archive *archive, lq_source **member, const char **name);

#endif
