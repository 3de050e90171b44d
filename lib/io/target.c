#include "io/target.h"

#include "core/text.h"
#include "io/inspect.h"
#include "io/reshape.h"
#include "io/sink.h"

#include <stdlib.h>
#include <string.h>

const char *const lq_target_names[] = {"lq",   "nersc",   "ildg", "scidac",
                                       "milc", "openqcd", "npy",  NULL};

enum { ANY = LQ_AS_IT_CAME };

static const struct {
    lq_exporter *exporter;
    int precision, order, rows; /* the only one that it allows, or ANY */
    lq_byte_order usual_order;
    bool holds_spinors;
} FORMATS[] = {
    [LQ_TO_LQ] = {NULL, ANY, LQ_LITTLE_ENDIAN, ANY, LQ_LITTLE_ENDIAN, true},
    [LQ_TO_NERSC] = {lq_export_nersc, ANY, ANY, ANY, LQ_BIG_ENDIAN, false},
    [LQ_TO_ILDG] = {lq_export_ildg, ANY, LQ_BIG_ENDIAN, ANY, LQ_BIG_ENDIAN, false},
    [LQ_TO_SCIDAC] = {lq_export_scidac, ANY, LQ_BIG_ENDIAN, 3, LQ_BIG_ENDIAN, true},
    [LQ_TO_MILC] = {lq_export_milc, LQ_SINGLE, ANY, 3, LQ_LITTLE_ENDIAN, false},
    [LQ_TO_OPENQCD] = {lq_export_openqcd, LQ_DOUBLE, LQ_LITTLE_ENDIAN, 3, LQ_LITTLE_ENDIAN, false},
    [LQ_TO_NPY] = {lq_export_numpy, ANY, ANY, 3, LQ_LITTLE_ENDIAN, true},
};

lq_target_format lq_format_of_name(const char *path)
{
    char *name = lq_format("%.*s", path ? (int)lq_length_unpacked(path) : 0, path ? path : "");
    const char *dot = strrchr(name, '.');
    int format = !dot                        ? -1
                 : strcmp(dot, ".lime") == 0 ? LQ_TO_ILDG
                                             : lq_find_name(lq_target_names, dot + 1);
    free(name);
    return format < 0 ? LQ_TO_LQ : (lq_target_format)format;
}

static bool conflicts(int asked, int allowed)
{
    return asked != LQ_AS_IT_CAME && allowed != ANY && asked != allowed;
}

lq_error lq_check_target(lq_target target)
{
    const char *name = lq_target_names[target.format];
    if (conflicts(target.precision, FORMATS[target.format].precision) ||
        (target.precision == LQ_HALF && target.format != LQ_TO_LQ))
        return lq_fail(LQ_USAGE, "--precision: the format %s has no %s precision", name,
                       lq_spinor_precision_names[target.precision]);
    if (conflicts(target.order, FORMATS[target.format].order))
        return lq_fail(LQ_USAGE, "--byte-order: the format %s is never %s-endian", name,
                       lq_byte_order_names[target.order]);
    if (conflicts(target.rows, FORMATS[target.format].rows))
        return lq_fail(LQ_USAGE, "--rows: the format %s always has three", name);
    return NULL;
}

lq_exporter *lq_exporter_of(lq_target_format format)
{
    return FORMATS[format].exporter;
}

static int choose(int allowed, int asked, int as_it_came)
{
    return allowed != ANY ? allowed : asked != LQ_AS_IT_CAME ? asked : as_it_came;
}

static lq_error fit_field(lq_target target, lq_record *record, lq_record *spare, lq_export *field,
                          bool *rounded)
{
    const lq_header *header = &record->header;
    const char *order = lq_header_get(header, "foreign.byte_order");
    bool native = lq_header_is(header, "foreign", lq_target_names[target.format]);
    int old_order = native && order ? lq_find_name(lq_byte_order_names, order) : -1;
    lq_shape from, to;
    LQ_TRY(lq_record_shape(record, &from));
    to = from;
    to.precision = choose(FORMATS[target.format].precision, target.precision, (int)from.precision);
    if (to.precision == LQ_HALF && from.rows)
        to.precision = from.precision;
    else if (to.precision == LQ_HALF && target.format != LQ_TO_LQ)
        to.precision = LQ_SINGLE;
    if (from.rows)
        to.rows = choose(FORMATS[target.format].rows, target.rows,
                         native || target.format == LQ_TO_LQ ? from.rows : 3);
    *rounded = to.precision == LQ_SINGLE && from.precision == LQ_DOUBLE &&
               target.precision == LQ_AS_IT_CAME;
    bool flips = native && target.format != LQ_TO_LQ && to.rows == 3 &&
                 lq_header_get(header, "foreign.boundary_sign");
    /* An exporter adds a third row as it goes, but NERSC's traces need the rounded numbers. */
    bool as_it_goes = from.rows == 2 && target.format != LQ_TO_LQ && !flips &&
                      (to.precision == LQ_DOUBLE || target.format != LQ_TO_NERSC);
    if (!as_it_goes)
        LQ_TRY(lq_reshape(record, spare, from, to));
    if (flips)
        lq_flip_boundary(to, record->payload);
    *field = (lq_export){header, record->payload, as_it_goes ? from : to, to, .native = native};
    field->order = choose(FORMATS[target.format].order, target.order,
                          old_order >= 0 ? old_order : (int)FORMATS[target.format].usual_order);
    return NULL;
}

lq_error lq_fit_to_target(lq_target target, lq_record *record, lq_record *spare, lq_export *field,
                          bool *rounded)
{
    *rounded = false;
    if (lq_record_is(record, "gauge") ||
        (lq_record_is(record, "spinor") && FORMATS[target.format].holds_spinors))
        return fit_field(target, record, spare, field, rounded);
    if (target.format == LQ_TO_LQ)
        return NULL;
    return lq_fail(
        LQ_FAILURE,
        "the format %s cannot hold a record of kind '%.40s'; lq-select --kind leaves it out",
        lq_target_names[target.format], lq_header_get(&record->header, "kind"));
}
