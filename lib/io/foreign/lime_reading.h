/* Private to lib/io/foreign: shares out the records of a LIME file among its fields. */
#ifndef LQ_IO_FOREIGN_LIME_READING_H
#define LQ_IO_FOREIGN_LIME_READING_H

#include "io/foreign/import.h"
#include "io/foreign/lime_layout.h"

/* All zero is the start of a file. */
typedef struct lq_lime_reading {
    lq_notes notes; /* read, and not yet given to a field */
    lq_lime_layout layout;
    lq_note head; /* the type and size of the record that comes next, even if it is damaged */
    bool at_data; /* that is a record of binary data */
    bool past_lost_data, had_lost_file; /* in a search */
} lq_lime_reading;

void lq_lime_reading_free(lq_lime_reading *reading);

/* Reads notes up to the head of binary data. */
LQ_CHECKED lq_error lq_lime_read_before(lq_import *import, lq_lime_reading *reading);

/* Marks the place of the data that was just read, and reads on. The notes from `*end` on are the
 * next field's. A salvage leaves damage among those for that field to meet. */
LQ_CHECKED lq_error lq_lime_read_behind(lq_import *import, lq_lime_reading *reading, size_t *end);

/* Skips the record that comes next, whose payload has `size` bytes. */
LQ_CHECKED lq_error lq_lime_pass_over(lq_source *source, uint64_t size);

/* A search for the field behind a lost one is shown each place in turn, with LQ_LIME_HEAD_SIZE
 * bytes. It passes the lost field's data first, which must not be read without its labels. */
void lq_lime_begin_search(lq_lime_reading *reading, bool past_data);
bool lq_lime_search_ends_at(lq_lime_reading *reading, const uint8_t *bytes);

#endif
