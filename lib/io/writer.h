/* Writes records as a stream. A thread encodes and writes behind the caller, by one record
 * unless it is asked for more. */
#ifndef LQ_IO_WRITER_H
#define LQ_IO_WRITER_H

#include "core/command.h"
#include "core/output.h"
#include "io/record.h"

typedef struct lq_writer lq_writer;

/* `path` is NULL for standard output. */
LQ_CHECKED lq_error lq_writer_open(const char *path, lq_codec_choice codec, lq_writer **writer);

/* The same, through PATH.part, for a job that may be killed and run again. `*records` is the
 * number of whole records that an earlier run left there, and `last` receives the last of them or
 * the checkpoint behind it; it stays empty if there is neither. Nothing in the file changes before
 * the first put, checkpoint or successful close, which drops what follows the whole records.
 * Where `path` is NULL, a device or a FIFO, this is lq_writer_open. */
LQ_CHECKED lq_error lq_writer_open_resumable(const char *path, lq_codec_choice codec,
                                             lq_record *last, uint64_t *records,
                                             lq_writer **writer);

/* Whether lq_writer_checkpoint has a place to write to. */
bool lq_writer_is_resumable(const lq_writer *writer);

/* Lets up to `records` wait to be written before lq_writer_put blocks: at most 64, and fewer where
 * they would take half of the free memory. */
void lq_writer_run_behind(lq_writer *writer, int records);

/* Takes the record's content, and leaves in it an empty header and spare memory. A failure to
 * write may surface only in a later call. Zeros are cheapest if lq_zero has made them.
 * An unread payload goes through at once, and if it proves damaged the output ends within it. */
LQ_CHECKED lq_error lq_writer_put(lq_writer *writer, lq_record *record);

/* The same, and gives what lq_record_checksum would, even if the payload was unread. */
LQ_CHECKED lq_error lq_writer_put_summed(lq_writer *writer, lq_record *record, uint64_t *checksum);

/* Waits until the records that were put have been written. */
LQ_CHECKED lq_error lq_writer_flush(lq_writer *writer);

/* Saves a record behind the others, on disk when this returns, without making it part of the
 * stream: the next put, checkpoint or successful close replaces it. */
LQ_CHECKED lq_error lq_writer_checkpoint(lq_writer *writer, lq_record *record);

/* Writes out the records that were put, and frees the writer, which may be NULL. Only with `error`
 * NULL does it add the end marker and give the file its name. Returns `error`, or its own. */
LQ_CHECKED lq_error lq_writer_close(lq_writer *writer, lq_error error);

#endif
