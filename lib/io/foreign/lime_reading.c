#include "io/foreign/lime_reading.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/foreign/formats.h"

#include <stdlib.h>
#include <string.h>

/* Of the records around one field. With its escapes this much still fits in a header. */
enum { MAX_NOTES = 1000, MAX_NOTES_SIZE = 4 << 20 };

bool lq_is_lime(const uint8_t *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, LQ_LIME_MAGIC, 4) == 0;
}

void lq_lime_reading_free(lq_lime_reading *reading)
{
    if (reading)
        lq_notes_clear(&reading->notes);
    free(reading);
}

static bool announces_data(const char *type)
{
    static const char *const types[] = {LQ_LIME_FILE,   LQ_LIME_RECORD,     LQ_ILDG_FORMAT,
                                        LQ_ETMC_SOURCE, LQ_ETMC_PROPAGATOR, NULL};
    return lq_find_name(types, type) >= 0;
}

static bool leads_field(const char *type)
{
    static const char *const types[] = {"xlf-info",      "propagator-type", "source-type",
                                        "inverter-info", LQ_LIME_OWN_KEYS,  NULL};
    return announces_data(type) || lq_find_name(types, type) >= 0;
}

/* The first note from `place` on that announces data, or the count. */
static size_t find_announcement(const lq_notes *notes, size_t place)
{
    while (place < notes->count && !announces_data(notes->items[place].type))
        place++;
    return place;
}

static lq_note head_at(const uint8_t *bytes)
{
    lq_note head = {.size = lq_load(bytes + LQ_LIME_SIZE_AT, 8, LQ_BIG_ENDIAN)};
    memcpy(head.type, bytes + LQ_LIME_TYPE_AT, LQ_LIME_TYPE_SIZE);
    return head;
}

/* A wrong length would swallow the fields behind it, which a salvage must still find. */
static lq_error is_whole(lq_source *source, const lq_note *head, bool *whole)
{
    static const char start[] = LQ_LIME_MAGIC "\0\1";
    const uint8_t *bytes;
    size_t wanted = LQ_LIME_HEAD_SIZE + lq_least(head->size, MAX_NOTES_SIZE), size;
    LQ_TRY(lq_source_peek(source, wanted, &bytes, &size));
    *whole = size == wanted && !memmem(bytes + 1, size - 1, start, sizeof start - 1);
    return NULL;
}

typedef enum { NO_RECORD, DAMAGED, NOTE, DATA } next_record;

/* Nothing is consumed. */
static lq_error peek_record(const lq_import *import, lq_note *head, next_record *next)
{
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(import->source, LQ_LIME_HEAD_SIZE, &bytes, &size));
    bool found = size > 0 && memcmp(bytes, LQ_LIME_MAGIC, lq_least(size, 4)) == 0;
    bool whole = size == LQ_LIME_HEAD_SIZE;
    if (found && !whole && !import->salvaging)
        return lq_fail(LQ_FAILURE, "the file is cut short, in the head of a LIME record");
    *head = whole ? head_at(bytes) : (lq_note){0};
    if (found && whole && import->salvaging && !lq_note_is_data(head))
        LQ_TRY(is_whole(import->source, head, &whole));
    *next = !found ? NO_RECORD : !whole ? DAMAGED : lq_note_is_data(head) ? DATA : NOTE;
    return NULL;
}

/* The last record of a file may lack its padding. */
static lq_error skip_padding(lq_source *source, uint64_t size)
{
    const uint8_t *bytes;
    size_t available;
    LQ_TRY(lq_source_peek(source, lq_lime_padding(size), &bytes, &available));
    return lq_source_skip(source, lq_is_lime(bytes, available) ? 0 : available);
}

lq_error lq_lime_pass_over(lq_source *source, uint64_t size)
{
    LQ_TRY(lq_source_skip(source, LQ_LIME_HEAD_SIZE));
    uint64_t start = lq_source_position(source);
    LQ_TRY(lq_source_pass_over(source, size));
    if (lq_source_position(source) - start < size)
        return lq_fail(LQ_FAILURE, "the file is cut short, in a LIME record");
    return skip_padding(source, size);
}

static lq_error add_note(lq_notes *notes, const char *type, size_t size, uint64_t start)
{
    if (notes->count == MAX_NOTES)
        return lq_fail(LQ_FAILURE, "a field has more LIME records than the limit of %d", MAX_NOTES);
    lq_notes_insert(notes, notes->count, type, lq_new(size + 1), size);
    notes->items[notes->count - 1].start = start;
    return NULL;
}

static lq_error read_note(lq_source *source, const lq_note *head, lq_notes *notes)
{
    size_t room = MAX_NOTES_SIZE;
    for (size_t i = 0; i < notes->count; i++)
        room -= notes->items[i].size;
    if (head->size > room) {
        LQ_TRY(add_note(notes, LQ_LIME_LEFT_OUT, 0, lq_source_position(source)));
        LQ_TRY(lq_lime_pass_over(source, head->size));
        lq_warning("%s: the LIME record '%s' is not kept: metadata is limited to %d MiB a field",
                   lq_source_name(source), head->type, MAX_NOTES_SIZE >> 20);
        return NULL;
    }
    LQ_TRY(add_note(notes, head->type, head->size, lq_source_position(source)));
    LQ_TRY(lq_source_skip(source, LQ_LIME_HEAD_SIZE));
    LQ_TRY(lq_source_read(source, notes->items[notes->count - 1].bytes, head->size));
    LQ_TRY(lq_source_count_unannounced(source, LQ_LIME_HEAD_SIZE + head->size));
    return skip_padding(source, head->size);
}

static lq_error read_notes(const lq_import *import, lq_lime_reading *reading, next_record *next)
{
    for (;;) {
        LQ_TRY(peek_record(import, &reading->head, next));
        reading->at_data = *next == DATA;
        if (*next != NOTE)
            return NULL;
        LQ_TRY(read_note(import->source, &reading->head, &reading->notes));
    }
}

static lq_error no_data(void)
{
    return lq_fail(LQ_FAILURE, "the LIME file is cut short or damaged: it holds no binary data");
}

lq_error lq_lime_read_before(lq_import *import, lq_lime_reading *reading)
{
    next_record next = NO_RECORD;
    lq_notes *notes = &reading->notes;
    LQ_TRY(read_notes(import, reading, &next));

    /* Data whose type is damaged has been taken for a note, and the next field's notes follow. */
    size_t sum = lq_notes_find(notes, LQ_LIME_CHECKSUM);
    if (find_announcement(notes, 0) < sum && find_announcement(notes, sum) < notes->count) {
        lq_error_free(lq_read_lime_layout(&(lq_notes){notes->items, sum}, &reading->layout));
        lq_notes_remove(notes, 0, sum + 1);
        import->at_next_field = true;
        return no_data();
    }
    return reading->at_data ? NULL : no_data();
}

lq_error lq_lime_read_behind(lq_import *import, lq_lime_reading *reading, size_t *end)
{
    next_record next = NO_RECORD;
    lq_notes *notes = &reading->notes;
    const size_t data_place = notes->count;
    LQ_TRY(add_note(notes, reading->head.type, 0, 0));
    LQ_TRY(read_notes(import, reading, &next));
    const size_t announced = find_announcement(notes, data_place);
    if (announced < notes->count && next != DATA && !import->salvaging)
        return lq_fail(LQ_FAILURE, "the file is cut short: no data follows its last %s",
                       notes->items[announced].type);
    if (lq_note_is(&reading->head, LQ_LIME_CHECKSUM) && announced == notes->count)
        return lq_fail(LQ_FAILURE, "the LIME record of its checksum is cut short or damaged");
    LQ_TRY(lq_import_end(import));
    if (announced < notes->count && !import->more_follows)
        lq_warning("%s: the file is cut short: no data follows its last %s",
                   lq_source_name(import->source), notes->items[announced].type);

    /* The next field starts with a type that leads a field, or that this one has already. */
    bool shared = next != NO_RECORD || announced < notes->count || import->at_damage;
    for (*end = data_place + 1; *end < notes->count; ++*end) {
        const char *type = notes->items[*end].type;
        if (shared && (leads_field(type) || lq_notes_find(notes, type) < data_place))
            break;
    }
    return NULL;
}

/* The fields of a SciDAC file take their extents from its first record. */
void lq_lime_begin_search(lq_lime_reading *reading, bool past_data)
{
    const size_t place = lq_notes_find(&reading->notes, LQ_LIME_FILE);
    reading->had_lost_file = place < reading->notes.count;
    if (reading->had_lost_file) {
        reading->layout = (lq_lime_layout){0};
        lq_error damage =
            lq_read_lime_layout(&(lq_notes){reading->notes.items + place, 1}, &reading->layout);
        reading->layout.has_extents = !damage;
        lq_error_free(damage);
    }
    lq_notes_clear(&reading->notes);
    reading->past_lost_data = past_data;
}

static bool is_text(const uint8_t *bytes, const char *text)
{
    return bytes[0] == (uint8_t)text[0] && memcmp(bytes, text, strlen(text) + 1) == 0;
}

/* Types are looked for by themselves, since the start of their head may be the damage. */
bool lq_lime_search_ends_at(lq_lime_reading *reading, const uint8_t *bytes)
{
    if (!reading->had_lost_file &&
        (is_text(bytes, LQ_LIME_FILE) || is_text(bytes, LQ_LIME_FILE_NOTE)))
        reading->layout = (lq_lime_layout){0};
    reading->past_lost_data |= is_text(bytes, LQ_ILDG_DATA) || is_text(bytes, LQ_LIME_DATA) ||
                               is_text(bytes, LQ_LIME_CHECKSUM);
    return reading->past_lost_data && lq_is_lime(bytes, LQ_LIME_HEAD_SIZE) &&
           leads_field(head_at(bytes).type);
}
