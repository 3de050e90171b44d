#include "io/foreign/formats.h"

#include "core/memory.h"
#include "io/link.h"

#include <stdlib.h>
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
enum { SITE_SIZE = sizeof(float) * LQ_DIRECTIONS * LQ_LINK_REALS };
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

/* Moves each site to the place that the list gives for it, one cycle at a time. */
static lq_error sort_sites(uint32_t *places, size_t volume, uint8_t *sites)
{
    for (size_t i = 0; i < volume; i++) {
        while (places[i] != i) {
            size_t place = places[i];
            if (place >= volume || places[place] == place)
                return lq_fail(LQ_FAILURE, "the MILC site list does not name each site once");
            uint8_t held[SITE_SIZE];
            memcpy(held, sites + place * SITE_SIZE, SITE_SIZE);
            memcpy(sites + place * SITE_SIZE, sites + i * SITE_SIZE, SITE_SIZE);
            memcpy(sites + i * SITE_SIZE, held, SITE_SIZE);
            places[i] = places[place];
            places[place] = (uint32_t)place;
        }
    }
    return NULL;
}

static lq_error read_data(lq_import *import, lq_record *record)
{
    uint8_t sums[HEADER_SIZE - SUMS_AT];
    lq_checksum found = {.kind = LQ_MILC_CHECKSUM};
    LQ_TRY(lq_source_read(import->source, sums, sizeof sums));
    LQ_TRY(lq_import_sites(import, record, &found));
    LQ_TRY(lq_import_end(import));
    lq_checksum stated = {.a = (uint32_t)lq_load(sums, 4, import->order),
                          .b = (uint32_t)lq_load(sums + 4, 4, import->order)};
    return lq_import_check_sum(import, stated, found);
}

/* A checkpoint has its sites in the order of the nodes, and a list of them before the sums. */
static lq_error read_listed_data(lq_import *import, lq_record *record)
{
    size_t volume = lq_volume(import->shape.extents), size = volume * sizeof(uint32_t);
    void *places;
    LQ_TRY(lq_allocate(size, "a list of sites", &places));
    lq_error error = lq_source_read(import->source, places, size);
    error = error ? error : read_data(import, record);
    if (!error && !import->headers_only) {
        if (import->order == LQ_BIG_ENDIAN)
            lq_swap_bytes(places, size, sizeof(uint32_t));
        error = sort_sites(places, volume, record->payload);
        import->findings = lq_inspect_all(import->shape, record->payload);
    }
    free(places);
    return error;
}

lq_error lq_import_milc(lq_import *import, lq_record *record)
{
    uint8_t head[SUMS_AT];
    LQ_TRY(lq_source_read(import->source, head, sizeof head));
    lq_byte_order order = has_magic(head, LQ_BIG_ENDIAN) ? LQ_BIG_ENDIAN : LQ_LITTLE_ENDIAN;
    if (lq_load(head, 4, order) != MAGIC)
        return lq_fail(LQ_FAILURE,
                       "this is a MILC file from before version 5, which lq cannot read");
    int64_t length[LQ_DIRECTIONS];
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        length[mu] = (int32_t)lq_load(head + EXTENTS_AT + 4 * mu, 4, order);
    lq_shape shape = {.precision = LQ_SINGLE, .rows = 3};
    LQ_TRY(lq_make_extents(length, &shape.extents));
    LQ_TRY(lq_import_begin(import, "milc", shape, order, record));
    lq_header_set(&record->header, DATE_KEY, "%.*s", DATE_SIZE, head + DATE_AT);
    return lq_load(head + ORDER_AT, 4, order) ? read_listed_data(import, record)
                                              : read_data(import, record);
}

lq_error lq_export_milc(const lq_export *field, lq_output *output)
{
    uint8_t head[HEADER_SIZE] = {0};
    const char *date = field->native ? lq_header_get(field->header, DATE_KEY) : NULL;
    lq_checksum sum = {.kind = LQ_MILC_CHECKSUM};
    LQ_TRY(lq_export_sites(field, NULL, &sum));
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
