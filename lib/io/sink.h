/* Where lq-convert's bytes go. The ending of the name says if they are compressed (.gz, .xz, .zst,
 * .bz2), and if each piece becomes a member of an archive (.tar, .tgz, .zip). */
#ifndef LQ_IO_SINK_H
#define LQ_IO_SINK_H

#include "core/output.h"

typedef struct lq_sink lq_sink;

/* Writes the same bytes each time that it is called. */
typedef lq_error lq_piece(const void *state, lq_output *output);

/* The length of a name without those endings. */
size_t lq_length_unpacked(const char *name);

/* `path` is NULL for standard output. A file appears only when it is closed without an error. */
LQ_CHECKED lq_error lq_sink_open(const char *path, lq_sink **sink);

bool lq_sink_is_archive(const lq_sink *sink);
bool lq_sink_is_file(const lq_sink *sink);

/* `member` matters only in an archive. */
LQ_CHECKED lq_error lq_sink_write(lq_sink *sink, const char *member, lq_piece *piece,
                                  const void *state);

/* As lq_output_close. */
LQ_CHECKED lq_error lq_sink_close(lq_sink *sink, lq_error error);

#endif
