#include "io/foreign/formats.h"

#include <string.h>

enum { MAGIC = 20103, OLD_MAGIC = 59354, OLDER_MAGIC = 53546 };
enum {
    EXTENTS_AT = 4,
    DATE_AT = 20,
    DATE_SIZE = 64,
    ORDER_AT = 84,
    SUMS_AT = 88,
    HEADER_SIZE = 96
};
static const char DATE_KEY[] = "foreign.date";

static bool has_magic(const uint8_t *bytes, lq_byte_order order)
{
    uint64_t magic = lq_load(bytes, 4, order);
    return magic == MAGIC || magic == OLD_MAGIC || magic == OLDER_MAGIC;
}

bool lq_is_milc(const uint8_t *bytes, size_t size)
{
    return size >= 4 && (has_magic(bytes, LQ_BIG_ENDIAN) || has_magic(bytes, LQ_LITTLE_ENDIAN));
}

lq_error lq_import_milc(lq_import *import, lq_record *record)
{
    uint8_t head[HEADER_SIZE];
    LQ_TRY(lq_source_read(import->source, head, sizeof head));
    lq_byte_order order = has_magic(head, LQ_BIG_ENDIAN) ? LQ_BIG_ENDIAN : LQ_LITTLE_ENDIAN;
    if (lq_load(head, 4, order) != MAGIC)
        return lq_fail(LQ_FAILURE,
                       "this is a MILC file from before version 5, which lq cannot read");
    if (lq_load(head + ORDER_AT, 4, order) != 0)
        return lq_fail(LQ_FAILURE, "this MILC file is a checkpoint with its own site order, which "
                                   "lq cannot read; have MILC write it with save_serial");
    int64_t length[LQ_DIRECTIONS];
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        length[mu] = (int32_t)lq_load(head + EXTENTS_AT + 4 * mu, 4, order);
    lq_shape shape = {.precision = LQ_SINGLE, .rows = 3};
    LQ_TRY(lq_make_extents(length, &shape.extents));
    LQ_TRY(lq_import_begin(import, "milc", shape, order, record));
    lq_header_set(&record->header, DATE_KEY, "%.*s", DATE_SIZE, head + DATE_AT);

    lq_checksum found = {.kind = LQ_MILC_CHECKSUM};
    lq_checksum stated = {.a = (uint32_t)lq_load(head + SUMS_AT, 4, order),
                          .b = (uint32_t)lq_load(head + SUMS_AT + 4, 4, order)};
    LQ_TRY(lq_import_sites(import, record, &found));
    LQ_TRY(lq_import_end(import));
    return lq_import_check_sum(import, stated, found);
}

lq_error lq_export_milc(const lq_export *field, lq_output *output)
{
    uint8_t head[HEADER_SIZE] = {0};
    const char *date = field->native ? lq_header_get(field->header, DATE_KEY) : NULL;
    lq_checksum sum = lq_export_checksum(field, (lq_checksum){.kind = LQ_MILC_CHECKSUM});
    lq_store(head, 4, field->order, MAGIC);
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        lq_store(head + EXTENTS_AT + 4 * mu, 4, field->order, field->shape.extents.length[mu]);
    if (date)
        memcpy(head + DATE_AT, date, strnlen(date, DATE_SIZE));
    lq_store(head + SUMS_AT, 4, field->order, sum.a);
    lq_store(head + SUMS_AT + 4, 4, field->order, sum.b);
    LQ_TRY(lq_output_write(output, head, sizeof head));
    return lq_export_sites(field, output, NULL);
}
