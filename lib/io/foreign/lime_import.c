#include "io/foreign/formats.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/foreign/lime_reading.h"
#include "io/foreign/own_keys.h"

#include <string.h>

/* Moves on to the head of the next data that is a field. */
static lq_error find_field(lq_import *import, lq_lime_reading *reading)
{
    lq_source *source = import->source;
    LQ_TRY(lq_lime_read_before(import, reading));
    while (reading->at_data) {
        LQ_TRY(lq_read_lime_layout(&reading->notes, &reading->layout));
        if (!reading->layout.foreign_kind)
            return NULL;
        size_t end = 0;
        LQ_TRY(lq_lime_pass_over(source, reading->head.size));
        LQ_TRY(lq_lime_read_behind(import, reading, &end));
        lq_notes_remove(&reading->notes, 0, end);
        if (reading->at_data)
            lq_notice("%s: passing over '%s' data, which is no SU(3) gauge field or spinor",
                      lq_source_name(source), reading->layout.datatype.text);
    }
    import->not_a_field = true;
    return lq_fail(LQ_FAILURE, "the '%s' data has the length of no SU(3) gauge field or spinor",
                   reading->layout.datatype.text);
}

static lq_error check_sum(const lq_import *import, const lq_notes *notes, lq_checksum found)
{
    lq_checksum stated = {0};
    const char *xml = lq_notes_text(notes, LQ_LIME_CHECKSUM);
    if (!xml && lq_notes_text(notes, LQ_LIME_RECORD) && !import->more_follows &&
        !import->ignore_checksums && lq_notes_text(notes, LQ_LIME_DATA))
        return lq_fail(LQ_FAILURE, "the SciDAC file is cut short: its checksum is missing");
    if (!xml && !import->headers_only)
        lq_notice("%s: the file has no checksum", lq_source_name(import->source));
    if (xml &&
        !(lq_parse_hex(lq_xml_value(xml, "suma").text, &stated.a) &&
          lq_parse_hex(lq_xml_value(xml, "sumb").text, &stated.b)) &&
        !import->ignore_checksums)
        return lq_fail(LQ_FAILURE, "%s does not hold two hexadecimal sums", LQ_LIME_CHECKSUM);
    return xml ? lq_import_check_sum(import, stated, found) : NULL;
}

static const char *text_after(const char *text, const char *label)
{
    const char *found = text ? strstr(text, label) : NULL;
    return found ? found + strlen(label) : "";
}

static void find_numbers(lq_import *import, const lq_notes *notes)
{
    const char *trajectory = text_after(lq_notes_text(notes, "xlf-info"), "trajectory nr =");
    if (!lq_parse_unsigned(lq_trimmed(trajectory, strcspn(trajectory, ",\n")).text,
                           &import->number))
        import->number = 0;
    const char *name = strrchr(text_after(lq_notes_text(notes, LQ_ILDG_NAME), LQ_OWN_NAME), '/');
    const char *note = text_after(lq_notes_text(notes, LQ_LIME_RECORD_NOTE), "<lqRecord>");
    if (!lq_parse_unsigned(name ? name + 1 : lq_xml_value(note, "config").text, &import->lq_number))
        import->lq_number = 0;
}

lq_error lq_import_lime(lq_import *import, lq_record *record)
{
    if (!import->lime)
        import->lime = lq_new(sizeof *import->lime);
    lq_lime_reading *reading = import->lime;
    LQ_TRY(find_field(import, reading));
    bool is_ildg = lq_note_is(&reading->head, LQ_ILDG_DATA);
    lq_shape shape;
    lq_checksum sum = {.kind = LQ_SCIDAC_CHECKSUM};
    LQ_TRY(lq_lime_shape(&reading->layout, import->extents, is_ildg, reading->head.size, &shape));
    LQ_TRY(lq_source_skip(import->source, LQ_LIME_HEAD_SIZE));
    LQ_TRY(lq_import_begin(import, is_ildg ? "ildg" : "scidac", shape, LQ_BIG_ENDIAN, record));
    LQ_TRY(lq_import_sites(import, record, &sum));

    size_t end = 0;
    LQ_TRY(lq_lime_read_behind(import, reading, &end));
    if (end < reading->notes.count)
        import->read_ahead = lq_source_position(import->source) - reading->notes.items[end].start;
    const lq_notes own = {reading->notes.items, end};
    lq_error mismatch = check_sum(import, &own, sum);
    find_numbers(import, &own);
    lq_restore_own_keys(lq_notes_text(&own, LQ_LIME_OWN_KEYS), &record->header);
    lq_restore_own_keys(text_after(lq_notes_text(&own, LQ_LIME_RECORD_NOTE), "<lqKeys>"),
                        &record->header);
    lq_notes_to_header(&own, end, &record->header);
    lq_notes_remove(&reading->notes, 0, end);
    import->at_next_field = true;
    return mismatch;
}
