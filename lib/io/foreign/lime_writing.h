/* Private to lib/io/foreign: writes the LIME records of one field. */
#ifndef LQ_IO_FOREIGN_LIME_WRITING_H
#define LQ_IO_FOREIGN_LIME_WRITING_H

#include "io/foreign/export.h"
#include "io/foreign/lime.h"

#define LQ_XML "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"

/* Writes the notes, with the data in its place and its checksum behind it, and frees them. */
LQ_CHECKED lq_error lq_write_lime(lq_notes *notes, const lq_export *field, lq_output *output);

#endif
