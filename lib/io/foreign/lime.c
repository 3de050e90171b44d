#include "io/foreign/lime.h"

#include "core/memory.h"
#include "core/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lq_note_is(const lq_note *note, const char *type)
{
    return strcmp(note->type, type) == 0;
}

bool lq_note_is_data(const lq_note *note)
{
    return lq_note_is(note, LQ_LIME_DATA) || lq_note_is(note, LQ_ILDG_DATA);
}

void lq_notes_insert(lq_notes *notes, size_t place, const char *type, char *bytes, size_t size)
{
    notes->items = lq_resize(notes->items, (notes->count + 1) * sizeof(lq_note));
    lq_note *note = notes->items + place;
    memmove(note + 1, note, (notes->count++ - place) * sizeof *note);
    snprintf(note->type, sizeof note->type, "%s", type);
    note->bytes = bytes;
    note->size = size;
}

void lq_notes_remove(lq_notes *notes, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        free(notes->items[i].bytes);
    if (to < notes->count)
        memmove(notes->items + from, notes->items + to, (notes->count - to) * sizeof(lq_note));
    notes->count -= to - from;
}

void lq_notes_clear(lq_notes *notes)
{
    lq_notes_remove(notes, 0, notes->count);
    free(notes->items);
    notes->items = NULL;
}

size_t lq_notes_find(const lq_notes *notes, const char *type)
{
    size_t place = 0;
    while (place < notes->count && !lq_note_is(&notes->items[place], type))
        place++;
    return place;
}

const char *lq_notes_text(const lq_notes *notes, const char *type)
{
    size_t place = lq_notes_find(notes, type);
    return place < notes->count ? notes->items[place].bytes : NULL;
}

size_t lq_notes_data_place(const lq_notes *notes)
{
    return lq_least(lq_notes_find(notes, LQ_LIME_DATA), lq_notes_find(notes, LQ_ILDG_DATA));
}

void lq_notes_drop(lq_notes *notes, const char *type)
{
    for (size_t place; (place = lq_notes_find(notes, type)) < notes->count;)
        lq_notes_remove(notes, place, place + 1);
}

void lq_notes_put(lq_notes *notes, const char *type, size_t place, char *text)
{
    size_t old = lq_notes_find(notes, type);
    if (old < notes->count)
        lq_notes_remove(notes, place = old, old + 1);
    lq_notes_insert(notes, place, type, text, strlen(text) + (strncmp(type, "scidac", 6) == 0));
}

/* As in a URL: `also`, '%' and bytes that are not plain text become %HH. */
static char *escape(char *end, const char *bytes, size_t size, char also)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)bytes[i];
        if ((isprint(byte) || byte == '\n') && byte != '%' && byte != (uint8_t)also)
            *end++ = (char)byte;
        else
            end += sprintf(end, "%%%02X", byte);
    }
    return end;
}

static size_t unescape(char *text)
{
    char *end = text;
    for (const char *next = text; *next; next++) {
        bool escaped = *next == '%' && isxdigit((uint8_t)next[1]) && isxdigit((uint8_t)next[2]);
        *end++ = (char)(escaped ? strtol((char[]){next[1], next[2], '\0'}, NULL, 16) : *next);
        next += escaped ? 2 : 0;
    }
    *end = '\0';
    return (size_t)(end - text);
}

static char *key_of(size_t place)
{
    return lq_format("foreign.lime.%zu", place + 1);
}

void lq_notes_to_header(const lq_notes *notes, size_t count, lq_header *header)
{
    for (size_t i = 0; i < count; i++) {
        const lq_note *note = &notes->items[i];
        char *key = key_of(i), *text = lq_new(3 * (sizeof note->type + note->size));
        char *end = escape(text, note->type, strlen(note->type), ' ');
        *end = ' ';
        escape(end + 1, note->bytes, note->size, '%');
        lq_header_set(header, key, "%s", text);
        free(text);
        free(key);
    }
}

lq_notes lq_notes_from_header(const lq_header *header)
{
    for (lq_notes notes = {0};;) {
        char *key = key_of(notes.count);
        const char *text = lq_header_get(header, key), *blank = text ? strchr(text, ' ') : NULL;
        free(key);
        if (!blank)
            return notes;
        char *type = lq_format("%.*s", (int)(blank - text), text);
        char *bytes = lq_format("%s", blank + 1);
        unescape(type);
        lq_notes_insert(&notes, notes.count, type, bytes, unescape(bytes));
        free(type);
    }
}
