#include "io/converter.h"

#include "core/clash.h"
#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/name_set.h"
#include "io/naming.h"
#include "io/sink.h"
#include "io/stream/encode.h"
#include "io/stream/frame.h"

#include <stdlib.h>

struct lq_converter {
    lq_target target;
    lq_codec_choice codec;
    const char *pattern; /* or NULL, and then there is one sink for all */
    lq_sink *sink;
    lq_name_set names, inputs;
    lq_record spare;
    uint64_t count;
    bool told_of_rounding;

    /* Of the record that is being written. */
    lq_record *record;
    lq_export field;
    bool alone, packed;

    /* Of the first record. */
    lq_extents extents;
    bool tmlqcd;
};

lq_error lq_converter_open(lq_target target, const lq_command *command, lq_converter **opened)
{
    *opened = NULL;
    LQ_TRY(lq_check_target(target));
    lq_sink *sink = NULL;
    bool is_pattern = command->output && lq_is_name_pattern(command->output);
    if (!is_pattern)
        LQ_TRY(lq_sink_open(command->output, &sink));
    lq_converter *converter = *opened = lq_new(sizeof *converter);
    *converter = (lq_converter){.target = target,
                                .codec = command->codec,
                                .pattern = is_pattern ? command->output : NULL,
                                .sink = sink};
    for (const char *const *input = command->inputs; is_pattern && *input; input++) {
        char *identity = lq_input_identity(*input);
        if (identity)
            lq_name_set_add(&converter->inputs, identity, "");
        free(identity);
    }
    return NULL;
}

static lq_error write_piece(const void *state, lq_output *output)
{
    const lq_converter *converter = state;
    lq_exporter *exporter = lq_exporter_of(converter->target.format);
    if (exporter)
        return exporter(&converter->field, output);
    LQ_TRY(lq_give_record(output, converter->record, converter->alone ? 0 : converter->count,
                          converter->packed));
    return converter->alone ? lq_write_end_marker(output, 1) : NULL;
}

static char *unused_member_name(lq_converter *converter)
{
    const lq_header *header = &converter->record->header;
    const char *ending = lq_target_names[converter->target.format];
    char *name = lq_member_name(header, 1, ending);
    uint64_t copy = lq_name_set_add(&converter->names, name, "");
    free(name);
    return lq_member_name(header, copy, ending);
}

/* Other programs would read the first field of such a file, and never see the rest. */
static lq_error check_room(const lq_converter *converter, const lq_sink *sink)
{
    lq_target_format format = converter->target.format;
    bool same_lattice = lq_same_extents(converter->extents, converter->field.shape.extents);
    if (format == LQ_TO_LQ || (format == LQ_TO_SCIDAC && same_lattice) || !lq_sink_is_file(sink))
        return NULL;
    return lq_fail(LQ_USAGE,
                   "a file in the format %s holds only %s; use a name such as 'cfg.%%d.%s' for a "
                   "file each, or one that ends in .tar",
                   lq_target_names[format],
                   format == LQ_TO_SCIDAC ? "one lattice size" : "one field",
                   lq_target_names[format]);
}

static lq_error write_to(lq_converter *converter, lq_sink *sink)
{
    lq_export *field = &converter->field;
    converter->alone = converter->pattern || lq_sink_is_archive(sink);
    converter->packed = converter->codec == LQ_CODEC_AUTO ? lq_sink_is_file(sink)
                                                          : converter->codec == LQ_CODEC_PACKED;
    field->first = converter->alone || converter->count == 0;
    if (!field->first)
        LQ_TRY(check_room(converter, sink));
    if (field->first || !lq_same_extents(converter->extents, field->shape.extents)) {
        field->first = true;
        converter->extents = field->shape.extents;
        converter->tmlqcd = field->native && lq_is_from_tmlqcd(field->header);
    }
    field->tmlqcd = converter->tmlqcd;
    char *member = lq_sink_is_archive(sink) ? unused_member_name(converter) : NULL;
    lq_error error = lq_sink_write(sink, member, write_piece, converter);
    free(member);
    return error;
}

static lq_error write_file(lq_converter *converter, const char *path)
{
    char *identity = lq_input_identity(path);
    bool is_input = identity && lq_name_set_find(&converter->inputs, identity);
    free(identity);
    if (is_input)
        return lq_fail(LQ_USAGE, "%s is both an input and an output", path);
    if (lq_name_set_add(&converter->names, path, "") > 1)
        return lq_fail(LQ_USAGE,
                       "an earlier record went to %s; put %%{chain} or %%{record} in the name too",
                       path);
    lq_sink *sink;
    LQ_TRY(lq_sink_open(path, &sink));
    return lq_sink_close(sink, write_to(converter, sink));
}

lq_error lq_converter_put(lq_converter *converter, lq_record *record)
{
    bool rounded;
    converter->record = record;
    converter->field = (lq_export){0};
    LQ_TRY(lq_fit_to_target(converter->target, record, &converter->spare, &converter->field,
                            &rounded));
    if (rounded && !converter->told_of_rounding)
        lq_notice("rounding to single precision, the only one of the format %s",
                  lq_target_names[converter->target.format]);
    converter->told_of_rounding |= rounded;
    char *path = converter->pattern
                     ? lq_fill_name(converter->pattern, &record->header, converter->count + 1)
                     : NULL;
    lq_error error = path ? write_file(converter, path) : write_to(converter, converter->sink);
    free(path);
    converter->count++;
    return error;
}

static lq_error write_end(const void *state, lq_output *output)
{
    return lq_write_end_marker(output, ((const lq_converter *)state)->count);
}

lq_error lq_converter_close(lq_converter *converter, lq_error error)
{
    if (!converter)
        return error;
    lq_sink *sink = converter->sink;
    if (!error && sink && !lq_sink_is_archive(sink) && converter->target.format == LQ_TO_LQ)
        error = lq_sink_write(sink, NULL, write_end, converter);
    else if (!error && converter->count == 0)
        error = lq_fail(LQ_FAILURE, "the input holds no record");
    error = lq_sink_close(sink, error);
    lq_name_set_clear(&converter->names);
    lq_name_set_clear(&converter->inputs);
    lq_record_free(&converter->spare);
    free(converter);
    return error;
}
