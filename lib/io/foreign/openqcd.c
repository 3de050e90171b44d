#include "io/foreign/formats.h"

#include "core/memory.h"
#include "io/foreign/traces.h"
#include "io/reshape.h"

#include <stdlib.h>
#include <string.h>

enum { PLAQUETTE_AT = 16, HEADER_SIZE = 24, LINK_SIZE = LQ_LINK_REALS * sizeof(double) };
static const int DIRECTIONS[LQ_DIRECTIONS] = {LQ_TIME, 0, 1, 2};

/* Leaves room for a converter that summed without care. */
static const double PLAQUETTE_TOLERANCE = 1e-10;

static lq_error parse_header(const uint8_t *head, lq_extents *extents, double *plaquette)
{
    int64_t length[LQ_DIRECTIONS];
    for (int i = 0; i < LQ_DIRECTIONS; i++)
        length[DIRECTIONS[i]] = (int32_t)lq_load(head + 4 * i, 4, LQ_LITTLE_ENDIAN);
    memcpy(plaquette, head + PLAQUETTE_AT, sizeof *plaquette);
    *plaquette /= 3;
    return lq_make_extents(length, extents);
}

/* There is no magic. Either of two signs will do, so that damage to one is still named. */
bool lq_is_openqcd(const uint8_t *bytes, size_t size)
{
    if (size < HEADER_SIZE)
        return false;
    for (int i = 0; i < LQ_DIRECTIONS; i++) {
        uint64_t length = lq_load(bytes + 4 * i, 4, LQ_LITTLE_ENDIAN);
        if (length < 2 || length > LQ_MAX_EXTENT || length % 2)
            return false;
    }
    double trace;
    memcpy(&trace, bytes + PLAQUETTE_AT, sizeof trace);
    return (trace > 0.1 && trace <= 3) ||
           lq_starts_with_link(bytes + HEADER_SIZE, size - HEADER_SIZE, LQ_DOUBLE,
                               LQ_LITTLE_ENDIAN);
}

/* The file is a run of lines along z, with y fastest, then x and t. */
static size_t line_count(lq_extents extents)
{
    return lq_volume(extents) / extents.length[2];
}

static size_t line_size(lq_extents extents)
{
    return (size_t)extents.length[2] * LQ_DIRECTIONS * LINK_SIZE;
}

/* Copies between a line in the order of the file and the links in canonical order. */
static void move_line(lq_shape shape, size_t number, uint8_t *line, uint8_t *links, bool to_line)
{
    const size_t size = lq_site_size(shape) / LQ_DIRECTIONS;
    const uint32_t *length = shape.extents.length;
    const size_t stride[LQ_DIRECTIONS] = {1, length[0], (size_t)length[0] * length[1],
                                          (size_t)length[0] * length[1] * length[2]};
    size_t x[LQ_DIRECTIONS] = {number / length[1] % length[0], number % length[1], 0,
                               number / stride[2]};
    for (x[2] = (x[0] + x[1] + x[3] + 1) % 2; x[2] < length[2]; x[2] += 2) {
        size_t site = x[0] + x[1] * stride[1] + x[2] * stride[2] + x[3] * stride[3];
        for (int i = 0; i < 2 * LQ_DIRECTIONS; i++, line += size) {
            int mu = DIRECTIONS[i / 2];
            size_t behind = site - stride[mu] + (x[mu] ? 0 : length[mu] * stride[mu]);
            uint8_t *link = links + ((i % 2 ? behind : site) * LQ_DIRECTIONS + mu) * size;
            memcpy(to_line ? line : link, to_line ? link : line, size);
        }
    }
}

static lq_error read_links(lq_import *import, lq_record *record)
{
    const lq_extents extents = import->shape.extents;
    uint8_t *line = lq_new(line_size(extents));
    lq_error error = NULL;
    for (size_t number = 0; number < line_count(extents) && !error; number++) {
        error = lq_source_read(import->source, line, line_size(extents));
        if (!error &&
            !lq_starts_with_link(line + 2 * LINK_SIZE, LINK_SIZE, LQ_DOUBLE, import->order))
            error = lq_source_count_unannounced(import->source, line_size(extents));
        move_line(import->shape, number, line, record->payload, false);
    }
    free(line);
    if (!error)
        import->findings = lq_inspect_all(import->shape, record->payload);
    return error;
}

lq_error lq_import_openqcd(lq_import *import, lq_record *record)
{
    uint8_t head[HEADER_SIZE];
    lq_shape shape = {.precision = LQ_DOUBLE, .rows = 3};
    double plaquette;
    LQ_TRY(lq_source_read(import->source, head, sizeof head));
    LQ_TRY(parse_header(head, &shape.extents, &plaquette));
    LQ_TRY(lq_import_begin(import, "openqcd", shape, LQ_LITTLE_ENDIAN, record));
    LQ_TRY(import->headers_only ? lq_import_sites(import, record, NULL)
                                : read_links(import, record));
    LQ_TRY(lq_import_end(import));
    if (import->headers_only)
        return NULL;
    return lq_import_check_value(import, "plaquette", plaquette,
                                 lq_traces_as_stored(shape, record->payload).plaquette,
                                 PLAQUETTE_TOLERANCE);
}

static void gather_lines(const lq_export *field, size_t first, size_t count, uint8_t *result)
{
    const size_t length = field->shape.extents.length[2], site_size = lq_site_size(field->held);
    uint8_t *held = lq_resize(NULL, count * site_size);
    for (size_t site = 0; site < count; site += length)
        move_line(field->held, (first + site) / length, held + site * site_size,
                  (uint8_t *)field->payload, true);
    lq_reshape_links(field->held, held, 0, count * LQ_DIRECTIONS, field->shape, result);
    free(held);
}

lq_error lq_export_openqcd(const lq_export *field, lq_output *output)
{
    const lq_extents extents = field->shape.extents;
    uint8_t head[HEADER_SIZE];
    double trace = 3 * lq_traces_as_stored(field->held, field->payload).plaquette;
    for (int i = 0; i < LQ_DIRECTIONS; i++)
        lq_store(head + 4 * i, 4, LQ_LITTLE_ENDIAN, extents.length[DIRECTIONS[i]]);
    memcpy(head + PLAQUETTE_AT, &trace, sizeof trace);
    LQ_TRY(lq_output_write(output, head, sizeof head));
    return lq_export_gathered(field, gather_lines, extents.length[2], output, NULL);
}
