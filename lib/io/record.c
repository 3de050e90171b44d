#include "io/record.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/crc.h"

#include <errno.h>
#include <stdlib.h>

lq_error lq_record_resize(lq_record *record, size_t size)
{
    if (size > record->capacity || !record->payload) {
        free(record->payload);
        record->size = record->capacity = 0;
        lq_error error = lq_allocate(size, "a record", &record->payload);
        if (error) {
            error->system_code = ENOMEM; /* so that it is not taken for damage */
            return error;
        }
        record->capacity = size;
    }
    record->size = size;
    return NULL;
}

void lq_record_swap(lq_record *a, lq_record *b)
{
    lq_record old = *a;
    *a = *b;
    *b = old;
}

void lq_record_free(lq_record *record)
{
    lq_header_clear(&record->header);
    free(record->payload);
    *record = (lq_record){0};
}

bool lq_record_is(const lq_record *record, const char *kind)
{
    return lq_header_is(&record->header, "kind", kind);
}

uint64_t lq_record_checksum(const lq_record *record)
{
    if (record->size == 0)
        return 0;
    size_t half = record->size / 2;
    uint64_t first = lq_crc_in_parallel(record->payload, half);
    return first << 32 | lq_crc_in_parallel((char *)record->payload + half, record->size - half);
}

bool lq_record_is_field(const lq_record *record)
{
    return lq_record_is(record, "gauge") || lq_record_is(record, "spinor");
}

lq_error lq_record_shape(const lq_record *record, lq_shape *shape)
{
    const char *lattice = lq_header_get(&record->header, "lattice");
    const char *name = lq_header_get(&record->header, "precision");
    if (!lattice)
        return lq_fail(LQ_FAILURE, "the header has no 'lattice'");
    LQ_TRY(lq_parse_extents(lattice, LQ_FAILURE, &shape->extents));
    bool spinor = lq_record_is(record, "spinor");
    int precision =
        name ? lq_find_name(spinor ? lq_spinor_precision_names : lq_precision_names, name) : -1;
    if (precision < 0)
        return lq_fail(LQ_FAILURE, "the header's precision is neither double nor single%s",
                       spinor ? " nor half" : "");
    uint64_t rows = 0;
    if (lq_record_is(record, "gauge")) {
        LQ_TRY(lq_header_get_unsigned(&record->header, "rows", &rows));
        if (rows != 2 && rows != 3)
            return lq_fail(LQ_FAILURE, "the header's rows is neither 2 nor 3");
    }
    shape->precision = (lq_precision)precision;
    shape->rows = (int)rows;
    return NULL;
}

lq_error lq_record_whole_shape(const lq_record *record, lq_shape *shape)
{
    LQ_TRY(lq_record_shape(record, shape));
    if (record->size != lq_field_size(*shape))
        return lq_fail(LQ_FAILURE, "the payload does not have the size that the header implies");
    return NULL;
}

size_t lq_site_size(lq_shape shape)
{
    if (shape.precision == LQ_HALF)
        return sizeof(lq_half_site);
    size_t reals = shape.rows ? LQ_DIRECTIONS * 6 * (size_t)shape.rows : LQ_SPINOR_REALS;
    return reals * lq_real_size(shape.precision);
}

size_t lq_field_size(lq_shape shape)
{
    return lq_volume(shape.extents) * lq_site_size(shape);
}

void lq_record_set_shape(lq_record *record, lq_shape shape)
{
    lq_header *header = &record->header;
    lq_header_set(header, "kind", shape.rows ? "gauge" : "spinor");
    lq_header_set(header, "lattice", "%s", lq_extents_text(shape.extents).text);
    lq_header_set(header, "precision", "%s", lq_spinor_precision_names[shape.precision]);
    if (shape.rows)
        lq_header_set(header, "rows", "%d", shape.rows);
    else
        lq_header_remove(header, "rows");
}

void lq_forget_foreign(lq_header *header)
{
    lq_header_remove(header, "foreign");
    lq_header_remove_prefixed(header, "foreign.");
}

lq_error lq_record_make_field(lq_record *record, lq_shape shape)
{
    LQ_TRY(lq_record_resize(record, lq_field_size(shape)));
    lq_forget_foreign(&record->header);
    lq_record_set_shape(record, shape);
    return NULL;
}

lq_error lq_record_links(const lq_record *record, lq_links *links)
{
    if (!lq_record_is(record, "gauge"))
        return lq_fail(LQ_FAILURE, "this is not a gauge field");
    lq_shape shape;
    LQ_TRY(lq_record_whole_shape(record, &shape));
    const char *boundary = lq_header_get(&record->header, "boundary");
    if (boundary)
        return lq_fail(LQ_FAILURE,
                       "the field has %.40s boundaries, and lq computes only on periodic ones",
                       boundary);
    bool foreign = lq_header_get(&record->header, "foreign") != NULL;
    *links = (lq_links){shape.extents, shape.precision, shape.rows, foreign, record->payload};
    return NULL;
}

lq_error lq_record_make_links(lq_record *record, lq_extents extents, lq_precision precision,
                              lq_links *links)
{
    LQ_TRY(lq_record_make_field(record, (lq_shape){extents, precision, 2}));
    return lq_record_links(record, links);
}
