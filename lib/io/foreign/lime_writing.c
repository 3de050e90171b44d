#include "io/foreign/lime_writing.h"

#include "core/text.h"

#include <string.h>

enum { MESSAGE_BEGIN = 0x8000, MESSAGE_END = 0x4000 };

static lq_error write_head(lq_output *output, const char *type, unsigned flags, uint64_t size)
{
    uint8_t head[LQ_LIME_HEAD_SIZE] = LQ_LIME_MAGIC "\0\1";
    lq_store(head + LQ_LIME_FLAGS_AT, 2, LQ_BIG_ENDIAN, flags);
    lq_store(head + LQ_LIME_SIZE_AT, 8, LQ_BIG_ENDIAN, size);
    memcpy(head + LQ_LIME_TYPE_AT, type, strnlen(type, LQ_LIME_TYPE_SIZE));
    return lq_output_write(output, head, sizeof head);
}

/* The two records of the file make one message, and those of the field another. */
static unsigned flags_of(const lq_notes *notes, size_t place)
{
    size_t file = lq_notes_find(notes, LQ_LIME_FILE), last = lq_notes_find(notes, LQ_LIME_CHECKSUM);
    size_t first =
        lq_least(lq_notes_data_place(notes), lq_least(lq_notes_find(notes, LQ_LIME_RECORD),
                                                      lq_notes_find(notes, LQ_ILDG_FORMAT)));
    if (file + 1 < first && (place == file || place == file + 1))
        return place == file ? MESSAGE_BEGIN : MESSAGE_END;
    return (place <= first || place > last ? MESSAGE_BEGIN : 0) |
           (place < first || place >= last ? MESSAGE_END : 0);
}

static lq_error write_data(lq_notes *notes, size_t place, const lq_export *field, lq_output *output)
{
    lq_checksum sum = {.kind = LQ_SCIDAC_CHECKSUM};
    LQ_TRY(write_head(output, notes->items[place].type, flags_of(notes, place),
                      lq_field_size(field->shape)));
    LQ_TRY(lq_export_sites(field, output, &sum));
    lq_notes_put(
        notes, LQ_LIME_CHECKSUM, place + 1,
        lq_format(LQ_XML "<scidacChecksum><version>1.0</version><suma>%08x</suma><sumb>%08x</sumb>"
                         "</scidacChecksum>",
                  sum.a, sum.b));
    return NULL;
}

static lq_error write_note(const lq_notes *notes, size_t place, lq_output *output)
{
    const lq_note *note = &notes->items[place];
    LQ_TRY(write_head(output, note->type, flags_of(notes, place), note->size));
    LQ_TRY(lq_output_write(output, note->bytes, note->size));
    return lq_output_write(output, (const char[8]){0}, lq_lime_padding(note->size));
}

lq_error lq_write_lime(lq_notes *notes, const lq_export *field, lq_output *output)
{
    lq_error error = NULL;
    lq_notes_drop(notes, LQ_LIME_CHECKSUM);
    lq_notes_put(notes, LQ_LIME_CHECKSUM, lq_notes_data_place(notes) + 1, lq_new(1));
    for (size_t place = 0; place < notes->count && !error; place++)
        error = place == lq_notes_data_place(notes) ? write_data(notes, place, field, output)
                                                    : write_note(notes, place, output);
    lq_notes_clear(notes);
    return error;
}
