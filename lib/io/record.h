/* One record of a stream, decoded: a header and a payload in canonical order. */
#ifndef LQ_IO_RECORD_H
#define LQ_IO_RECORD_H

#include "field/links.h"
#include "io/header.h"

/* All zero is an empty record. Records that come from a reader have the keys `kind`, and, if they
 * are fields, `ensemble`, `chain` and `config`. */
typedef struct {
    lq_header header;
    void *payload;
    size_t size, capacity;
    struct lq_unread *unread; /* in the place of the payload: see LQ_READ_IN_PASSING */
} lq_record;

/* Makes the payload `size` bytes long, reusing its memory if it can. Its content is unspecified. */
LQ_CHECKED lq_error lq_record_resize(lq_record *record, size_t size);
void lq_record_free(lq_record *record);
void lq_record_swap(lq_record *a, lq_record *b);

bool lq_record_is(const lq_record *record, const char *kind);

/* 64 bits that depend on the payload alone, whatever file or codec it came from: the CRC-32s of its
 * two halves. Filters mix it into their seed. */
uint64_t lq_record_checksum(const lq_record *record);

/* What the header of a field, a record of kind "gauge" or "spinor", says of its payload. */
typedef struct {
    lq_extents extents;
    lq_precision precision;
    int rows; /* stored per link, or 0 for a spinor */
} lq_shape;

/* A spinor's site in half precision. Real i is norm * steps[i] / LQ_HALF_STEPS. */
typedef struct {
    float norm;
    int16_t steps[LQ_SPINOR_REALS];
} lq_half_site;

bool lq_record_is_field(const lq_record *record);
LQ_CHECKED lq_error lq_record_shape(const lq_record *record, lq_shape *shape);

/* The same, and fails unless the payload has that size. */
LQ_CHECKED lq_error lq_record_whole_shape(const lq_record *record, lq_shape *shape);

size_t lq_site_size(lq_shape shape);
size_t lq_field_size(lq_shape shape);

/* Sets the kind and the keys of the shape, and touches nothing else. */
void lq_record_set_shape(lq_record *record, lq_shape shape);

/* Drops the keys that say which foreign file the payload came from. */
void lq_forget_foreign(lq_header *header);

/* Gives the record that shape and a payload to fill, and drops the keys of a foreign payload. */
LQ_CHECKED lq_error lq_record_make_field(lq_record *record, lq_shape shape);

/* A view of the payload of a record of kind "gauge". */
LQ_CHECKED lq_error lq_record_links(const lq_record *record, lq_links *links);

/* Makes the record one of lq's own two-row gauge fields, and gives a view of the payload to fill.
 * Keys that describe an earlier payload are replaced or removed; the others stay. */
LQ_CHECKED lq_error lq_record_make_links(lq_record *record, lq_extents extents,
                                         lq_precision precision, lq_links *links);

#endif
