#include "io/foreign/formats.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/foreign/traces.h"
#include "io/foreign/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_SIZE = 1 << 20 };
static const char BEGIN[] = "BEGIN_HEADER", END[] = "\nEND_HEADER", KEPT[] = "foreign.header";
static const char *const DATATYPES[] = {"4D_SU3_GAUGE", "4D_SU3_GAUGE_3x3", NULL};

/* What Grid and Chroma allow. */
static const double TRACE_TOLERANCE = 1e-5;

bool lq_is_nersc(const uint8_t *bytes, size_t size)
{
    return size >= strlen(BEGIN) && memcmp(bytes, BEGIN, strlen(BEGIN)) == 0;
}

/* Consumes the header, and keeps the lines between its first and its last. */
static lq_error read_header(lq_source *source, lq_header *header)
{
    for (size_t wanted = 1024; wanted <= MAX_HEADER_SIZE; wanted *= 4) {
        const uint8_t *bytes;
        size_t size;
        LQ_TRY(lq_source_peek(source, wanted, &bytes, &size));
        const uint8_t *end = memmem(bytes, size, END, strlen(END));
        const uint8_t *last = end ? memchr(end + 1, '\n', size - (size_t)(end + 1 - bytes)) : NULL;
        if (last && memchr(bytes, '\0', (size_t)(last - bytes)))
            return lq_fail(LQ_FAILURE, "the NERSC header is not text");
        if (last) {
            const uint8_t *first = (const uint8_t *)memchr(bytes, '\n', size) + 1;
            lq_header_set(header, KEPT, "%.*s", (int)(end + 1 - first), first);
            return lq_source_skip(source, (size_t)(last + 1 - bytes));
        }
        if (size < wanted)
            return lq_fail(LQ_FAILURE, "the NERSC header is cut short: it has no END_HEADER");
    }
    return lq_fail(LQ_FAILURE, "the NERSC header has no END_HEADER within the limit of %d MiB",
                   MAX_HEADER_SIZE >> 20);
}

/* What follows "KEY =" if the line starts so, or NULL. */
static const char *after_key(const char *line, const char *key)
{
    line += strspn(line, " \t");
    if (strncmp(line, key, strlen(key)) != 0)
        return NULL;
    line += strlen(key);
    line += strspn(line, " \t");
    return *line == '=' ? line + 1 : NULL;
}

/* Each line of `lines` ends in a newline. A key that is absent has an empty value. */
static lq_word value_of(const char *lines, const char *key)
{
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1) {
        const char *value = after_key(line, key);
        if (value)
            return lq_trimmed(value, strcspn(value, "\n"));
    }
    return (lq_word){""};
}

static lq_error refuse_value(const char *key, lq_word value, const char *wanted)
{
    if (!value.text[0])
        return lq_fail(LQ_FAILURE, "the NERSC header has no %s", key);
    return lq_fail(LQ_FAILURE, "the NERSC header's %s, '%s', is not %s", key, value.text, wanted);
}

static lq_error parse_geometry(const char *lines, lq_shape *shape)
{
    lq_word datatype = value_of(lines, "DATATYPE");
    shape->rows = 2 + lq_find_name(DATATYPES, datatype.text);
    if (shape->rows < 2)
        return refuse_value("DATATYPE", datatype, "4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
    int64_t length[LQ_DIRECTIONS];
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        char key[] = "DIMENSION_1";
        key[sizeof key - 2] = (char)('1' + mu);
        lq_word value = value_of(lines, key);
        if (!lq_parse_length(value.text, &length[mu]))
            return refuse_value(key, value, "a lattice extent");
    }
    return lq_make_extents(length, &shape->extents);
}

/* Codes disagree on the byte order where none is stated, so the first link decides. */
static lq_error parse_reals(const char *lines, lq_source *source, lq_precision *precision,
                            lq_byte_order *order)
{
    enum { LITTLE, BIG, UNSTATED, ORDERS };
    static const char *const names[] = {"IEEE64LITTLE", "IEEE64BIG", "IEEE64", "IEEE32LITTLE",
                                        "IEEE32BIG",    "IEEE32",    NULL};
    lq_word name = value_of(lines, "FLOATING_POINT");
    int choice = lq_find_name(names, name.text[0] ? name.text : "IEEE32");
    if (choice < 0)
        return refuse_value("FLOATING_POINT", name, "IEEE32 or IEEE64, BIG or LITTLE");
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(source, 12 * sizeof(double), &bytes, &size));
    *precision = choice < ORDERS ? LQ_DOUBLE : LQ_SINGLE;
    bool little = choice % ORDERS == UNSTATED
                      ? lq_starts_with_link(bytes, size, *precision, LQ_LITTLE_ENDIAN)
                      : choice % ORDERS == LITTLE;
    *order = little ? LQ_LITTLE_ENDIAN : LQ_BIG_ENDIAN;
    return NULL;
}

/* Here and for the traces, converters leave 0 for a value that they did not compute. */
static lq_error check_sum(const lq_import *import, const char *lines, lq_checksum found)
{
    lq_checksum stated = {0};
    lq_word value = value_of(lines, "CHECKSUM");
    if (value.text[0] && !lq_parse_hex(value.text, &stated.a))
        return refuse_value("CHECKSUM", value, "a hexadecimal number");
    if (stated.a)
        return lq_import_check_sum(import, stated, found);
    if (found.a)
        lq_notice("%s: the file has no checksum", lq_source_name(import->source));
    return NULL;
}

static lq_error check_trace(const lq_import *import, const char *lines, const char *key,
                            const char *name, double found)
{
    double stated = 0;
    lq_word value = value_of(lines, key);
    if (value.text[0] && !lq_parse_real(value.text, &stated))
        return refuse_value(key, value, "a number");
    return stated == 0 ? NULL : lq_import_check_value(import, name, stated, found, TRACE_TOLERANCE);
}

lq_error lq_import_nersc(lq_import *import, lq_record *record)
{
    LQ_TRY(read_header(import->source, &record->header));
    const char *lines = lq_header_get(&record->header, KEPT);
    lq_shape shape = {0};
    lq_byte_order order = LQ_BIG_ENDIAN;
    lq_checksum sum = {.kind = LQ_NERSC_CHECKSUM};
    LQ_TRY(parse_geometry(lines, &shape));
    LQ_TRY(parse_reals(lines, import->source, &shape.precision, &order));
    if (!lq_parse_unsigned(value_of(lines, "SEQUENCE_NUMBER").text, &import->number))
        import->number = 0;
    LQ_TRY(lq_import_begin(import, "nersc", shape, order, record));
    LQ_TRY(lq_import_sites(import, record, &sum));
    LQ_TRY(lq_import_end(import));
    if (import->headers_only)
        return NULL;
    LQ_TRY(check_sum(import, lines, sum));
    lq_stored_traces traces = lq_traces_as_stored(shape, record->payload);
    LQ_TRY(check_trace(import, lines, "PLAQUETTE", "plaquette", traces.plaquette));
    return check_trace(import, lines, "LINK_TRACE", "link trace", traces.link_trace);
}
