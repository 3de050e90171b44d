/* Writes records in any format: to one file or pipe, to a file each, or into an archive. */
#ifndef LQ_IO_CONVERTER_H
#define LQ_IO_CONVERTER_H

#include "core/command.h"
#include "io/target.h"

typedef struct lq_converter lq_converter;

/* `command` gives -o, --codec, and the inputs, none of which is ever written over. */
LQ_CHECKED lq_error lq_converter_open(lq_target target, const lq_command *command,
                                      lq_converter **converter);

/* Leaves the record's content unspecified. */
LQ_CHECKED lq_error lq_converter_put(lq_converter *converter, lq_record *record);

/* As lq_writer_close. Of a file for each record, those that are whole stay after an error. */
LQ_CHECKED lq_error lq_converter_close(lq_converter *converter, lq_error error);

#endif
