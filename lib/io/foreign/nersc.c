#include "io/foreign/formats.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/foreign/own_keys.h"
#include "io/foreign/traces.h"
#include "io/foreign/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_SIZE = 1 << 20 };
static const char BEGIN[] = "BEGIN_HEADER", END[] = "\nEND_HEADER", KEPT[] = "foreign.header";
static const char OWN_KEYS[] = "LQ_KEYS";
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

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end != '\0');
}

static const char *find_value(const char *lines, const char *key)
{
    const char *value = NULL;
    for (const char *line = lines; *line && !value; line = next_line(line))
        value = after_key(line, key);
    return value;
}

/* A key that is absent has an empty value. */
static lq_word value_of(const char *lines, const char *key)
{
    const char *value = find_value(lines, key);
    return value ? lq_trimmed(value, strcspn(value, "\n")) : (lq_word){""};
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
    lq_restore_own_keys(find_value(lines, OWN_KEYS), &record->header);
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

/* Appends a line, unless `lines` has one with this key already. */
static void add_line(char **text, const char *lines, const char *key, const char *value)
{
    if (!find_value(lines, key))
        lq_append(text, "%s = %s\n", key, value);
}

static void add_label(char **text, const lq_export *field, const char *kept, const char *key,
                      const char *own_key)
{
    char *value = lq_export_label(field, own_key, "0");
    add_line(text, kept, key, value);
    free(value);
}

static char *describe_data(const lq_export *field, uint32_t checksum)
{
    const lq_shape shape = field->shape;
    lq_stored_traces traces = lq_traces_as_stored(field->held, field->payload);
    char *text = lq_format("DATATYPE = %s\n", DATATYPES[shape.rows - 2]);
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        lq_append(&text, "DIMENSION_%d = %" PRIu32 "\n", mu + 1, shape.extents.length[mu]);
    lq_append(&text,
              "CHECKSUM = %08x\nLINK_TRACE = %s\nPLAQUETTE = %s\nFLOATING_POINT = IEEE%zu%s\n",
              checksum, lq_real_text(traces.link_trace).text, lq_real_text(traces.plaquette).text,
              8 * lq_real_size(shape.precision), field->order == LQ_BIG_ENDIAN ? "BIG" : "LITTLE");
    return text;
}

/* The lines of the file that the field came from, but for those that `replaced` has. MILC wants
 * exactly one blank on each side of the equals sign. */
static void print_kept(FILE *file, const char *kept, const char *replaced)
{
    for (const char *line = kept; *line; line = next_line(line)) {
        size_t length = strcspn(line, "\r\n"), key_length = strcspn(line, "=\r\n");
        lq_word key = lq_trimmed(line, key_length);
        if (strstr(key.text, END + 1) || find_value(replaced, key.text))
            continue;
        const char *value = after_key(line, key.text);
        value = value ? value + strspn(value, " \t") : line;
        fprintf(file, "%s%s%.*s\n", value > line ? key.text : "", value > line ? " = " : "",
                (int)(line + length - value), value);
    }
}

lq_error lq_export_nersc(const lq_export *field, lq_output *output)
{
    const char *kept = field->native ? lq_header_get(field->header, KEPT) : NULL;
    kept = kept ? kept : "";
    lq_checksum sum = {.kind = LQ_NERSC_CHECKSUM};
    LQ_TRY(lq_export_sites(field, NULL, &sum));
    char *text = describe_data(field, sum.a);
    add_line(&text, kept, "HDR_VERSION", "1.0");
    add_line(&text, kept, "STORAGE_FORMAT", "1.0");
    add_line(&text, kept, "BOUNDARY_1", "PERIODIC");
    add_line(&text, kept, "BOUNDARY_2", "PERIODIC");
    add_line(&text, kept, "BOUNDARY_3", "PERIODIC");
    add_line(&text, kept, "BOUNDARY_4",
             lq_header_get(field->header, "boundary") ? "OPEN" : "PERIODIC");
    add_line(&text, kept, "CREATOR", "lq");
    add_label(&text, field, kept, "ENSEMBLE_ID", "chain");
    add_label(&text, field, kept, "ENSEMBLE_LABEL", "ensemble");
    char *own_keys = lq_own_keys_text(field->header);
    if (*own_keys)
        add_line(&text, "", OWN_KEYS, own_keys);
    free(own_keys);
    uint64_t number;
    if (!lq_parse_unsigned(value_of(kept, "SEQUENCE_NUMBER").text, &number))
        add_label(&text, field, "", "SEQUENCE_NUMBER", "config");
    fprintf(output->file, "%s\n%s", BEGIN, text);
    print_kept(output->file, kept, text);
    fprintf(output->file, "%s\n", END + 1);
    free(text);
    return lq_export_sites(field, output, NULL);
}
