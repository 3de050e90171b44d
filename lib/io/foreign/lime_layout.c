#include "io/foreign/lime_layout.h"

#include "core/text.h"
#include "io/link.h"

#include <inttypes.h>
#include <stdlib.h>

static lq_error read_number(const char *xml, const char *tag, int64_t *number)
{
    lq_word value = lq_xml_value(xml, tag);
    if (!value.text[0])
        return lq_fail(LQ_FAILURE, "<%s> is missing", tag);
    if (!lq_parse_length(value.text, number))
        return lq_fail(LQ_FAILURE, "<%s> is '%s', not a whole number", tag, value.text);
    return NULL;
}

static lq_error read_file_record(const char *xml, lq_lime_layout *layout)
{
    if (!(lq_xml_says(xml, "volfmt", "") || lq_xml_says(xml, "volfmt", "0")) ||
        !(lq_xml_says(xml, "multifile", "") || lq_xml_says(xml, "multifile", "1")))
        return lq_fail(LQ_FAILURE, "this is one part of a split file; join the parts with QIO");
    lq_word dims = lq_xml_value(xml, "dims");
    int64_t length[LQ_DIRECTIONS];
    char *next = dims.text;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        length[mu] = strtoll(next, &next, 10);
    if (*next || length[LQ_TIME] == 0)
        return lq_fail(LQ_FAILURE, "<dims> is '%s', not four extents", dims.text);
    *layout = (lq_lime_layout){.has_extents = true};
    return lq_make_extents(length, &layout->shape.extents);
}

/* The names of datatypes vary from code to code, so the size of a site decides. */
static lq_error read_field_record(const char *xml, lq_lime_layout *layout)
{
    int64_t size = 0, count = 0;
    LQ_TRY(read_number(xml, "typesize", &size));
    LQ_TRY(read_number(xml, "datacount", &count));
    layout->has_kind = true;
    layout->has_precision =
        lq_xml_says(xml, "precision", "D") || lq_xml_says(xml, "precision", "F");
    layout->shape.precision = lq_xml_says(xml, "precision", "D") ? LQ_DOUBLE : LQ_SINGLE;
    double reals = (double)size * (double)count / (double)lq_real_size(layout->shape.precision);
    bool everywhere = (lq_xml_says(xml, "recordtype", "") || lq_xml_says(xml, "recordtype", "0")) &&
                      !lq_xml_says(xml, "globaldata", "1");
    bool gauge = reals == LQ_DIRECTIONS * LQ_LINK_REALS;
    bool spinor = reals == LQ_SPINOR_REALS && count == 1;
    layout->shape.rows = gauge ? 3 : 0;
    layout->foreign_kind = !everywhere || !layout->has_precision || !(gauge || spinor);
    layout->datatype = lq_xml_value(xml, "datatype");
    return NULL;
}

/* ILDG and tmLQCD use the same tags. */
static lq_error read_format_record(const char *xml, int rows, lq_lime_layout *layout)
{
    static const char *const tags[] = {"lx", "ly", "lz", "lt"};
    int64_t length[LQ_DIRECTIONS] = {0}, bits = 0;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        LQ_TRY(read_number(xml, tags[mu], &length[mu]));
    LQ_TRY(read_number(xml, "precision", &bits));
    if (bits != 32 && bits != 64)
        return lq_fail(LQ_FAILURE, "<precision> is neither 32 nor 64");
    lq_shape shape = {.precision = bits == 64 ? LQ_DOUBLE : LQ_SINGLE, .rows = rows};
    LQ_TRY(lq_make_extents(length, &shape.extents));
    *layout = (lq_lime_layout){true, true, true, .shape = shape};
    return NULL;
}

static lq_error read_ildg_record(const char *xml, lq_lime_layout *layout)
{
    if (!lq_xml_says(xml, "field", "") && !lq_xml_says(xml, "field", "su3gauge"))
        return lq_fail(LQ_FAILURE, "<field> is '%s', not su3gauge",
                       lq_xml_value(xml, "field").text);
    return read_format_record(xml, lq_xml_says(xml, "rows", "2") ? 2 : 3, layout);
}

static lq_error read_etmc_record(const char *xml, lq_lime_layout *layout)
{
    return read_format_record(xml, 0, layout);
}

lq_error lq_read_lime_layout(const lq_notes *notes, lq_lime_layout *layout)
{
    /* A tmLQCD propagator file may hold a copy of the gauge field's ildg-format. */
    static const struct {
        const char *type;
        lq_error (*read)(const char *xml, lq_lime_layout *layout);
    } readers[] = {{LQ_LIME_FILE, read_file_record},
                   {LQ_LIME_RECORD, read_field_record},
                   {LQ_ILDG_FORMAT, read_ildg_record},
                   {LQ_ETMC_SOURCE, read_etmc_record},
                   {LQ_ETMC_PROPAGATOR, read_etmc_record}};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        const char *xml = lq_notes_text(notes, readers[i].type);
        if (!xml)
            continue;
        lq_lime_layout before = *layout;
        LQ_TRY(lq_error_at(readers[i].read(xml, layout), "%s", readers[i].type));
        if (before.has_extents && lq_notes_text(notes, LQ_LIME_FILE) && i > 0 &&
            !lq_same_extents(before.shape.extents, layout->shape.extents))
            return lq_fail(LQ_FAILURE, "%s and %s give different extents", LQ_LIME_FILE,
                           readers[i].type);
    }
    return NULL;
}

lq_error lq_lime_shape(const lq_lime_layout *layout, const lq_extents *given, bool is_ildg,
                       uint64_t size, lq_shape *shape)
{
    *shape = layout->shape;
    if (!layout->has_extents && !given)
        return lq_fail(LQ_FAILURE, "the file does not give its extents; give them with -L XxYxZxT");
    if (!layout->has_extents)
        shape->extents = *given;
    if (!layout->has_kind)
        shape->rows = is_ildg ? 3 : 0;
    if (!layout->has_precision) {
        shape->precision = LQ_SINGLE;
        shape->precision = lq_field_size(*shape) == size ? LQ_SINGLE : LQ_DOUBLE;
    }
    if (lq_field_size(*shape) == size)
        return NULL;
    return lq_fail(LQ_FAILURE,
                   "the data's length, %" PRIu64 " bytes, does not fit %s: a %s %s in %s precision "
                   "has %zu",
                   size, layout->has_extents ? "the header" : "-L",
                   lq_extents_text(shape->extents).text, shape->rows ? "SU(3) field" : "spinor",
                   lq_precision_names[shape->precision], lq_field_size(*shape));
}
