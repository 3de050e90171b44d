/* Reads the fields of a foreign file into records, with every check that the file allows. */
#ifndef LQ_IO_FOREIGN_IMPORT_H
#define LQ_IO_FOREIGN_IMPORT_H

#include "io/foreign/checksum.h"
#include "io/herald.h"
#include "io/inspect.h"
#include "io/source.h"

typedef struct lq_import {
    /* Given by the caller, for one file. */
    lq_source *source;
    const lq_extents *extents; /* from -L, or NULL */
    bool ignore_checksums, headers_only, salvaging;
    lq_herald herald;

    /* Of the latest field. */
    uint64_t number;     /* the configuration number that the file states, or 0 */
    uint64_t lq_number;  /* one that lq noted where the format has no place for it, or 0 */
    bool more_follows;   /* the file goes on */
    bool at_damage;      /* with bytes in no format, which only a salvage allows */
    bool not_a_field;    /* the error says only that the file holds something else */
    bool at_next_field;  /* even after an error, the importer can go on from where it is */
    uint64_t read_ahead; /* the bytes of the next field that have been consumed */
    const char *format;  /* NULL until its header has been understood */
    lq_shape shape;
    lq_byte_order order;
    lq_findings findings;

    struct lq_lime_reading *lime;
} lq_import;

typedef lq_error lq_importer(lq_import *import, lq_record *record);

/* The importer for the bytes that come next, or NULL. */
LQ_CHECKED lq_error lq_find_importer(lq_source *source, lq_importer **importer);

/* After an error: passes over bytes until a field or a frame seems to come next, if any does. */
LQ_CHECKED lq_error lq_import_recover(lq_import *import);

/* Reads the next field, and sets the keys of its shape, `foreign` and `foreign.*`. */
LQ_CHECKED lq_error lq_import_field(lq_import *import, lq_importer *importer, lq_record *record);
void lq_import_clear(lq_import *import);

/* The steps of an importer, in order. */

/* Checks the shape against -L, the file's size and the memory, and makes room in the record. */
LQ_CHECKED lq_error lq_import_begin(lq_import *import, const char *format, lq_shape shape,
                                    lq_byte_order order, lq_record *record);

/* Reads data in the common site order, or skips it if only headers are wanted. */
LQ_CHECKED lq_error lq_import_sites(lq_import *import, lq_record *record, lq_checksum *sum);

/* Fails if the data is followed by anything but blanks and another file, unless salvaging. */
LQ_CHECKED lq_error lq_import_end(lq_import *import);

/* Compare with what the file states. With --ignore-checksums a mismatch is only a warning. */
LQ_CHECKED lq_error lq_import_check_sum(const lq_import *import, lq_checksum stated,
                                        lq_checksum found);
LQ_CHECKED lq_error lq_import_check_value(const lq_import *import, const char *name, double stated,
                                          double found, double tolerance);

#endif
