#include "io/header.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HISTORY[] = "history";
static const char KEY_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";

static struct lq_header_entry *find(const lq_header *header, const char *key)
{
    for (size_t i = 0; i < header->entry_count; i++)
        if (strcmp(header->entries[i].key, key) == 0)
            return &header->entries[i];
    return NULL;
}

const char *lq_header_get(const lq_header *header, const char *key)
{
    const struct lq_header_entry *entry = find(header, key);
    return entry ? entry->value : NULL;
}

bool lq_header_is(const lq_header *header, const char *key, const char *value)
{
    const char *found = lq_header_get(header, key);
    return found && strcmp(found, value) == 0;
}

static lq_error refuse_value(const char *key, const char *text, const char *wanted)
{
    if (!text)
        return lq_fail(LQ_FAILURE, "the header has no '%s'", key);
    return lq_fail(LQ_FAILURE, "the header's %s, '%.60s', is not %s", key, text, wanted);
}

lq_error lq_header_get_unsigned(const lq_header *header, const char *key, uint64_t *value)
{
    const char *text = lq_header_get(header, key);
    return text && lq_parse_unsigned(text, value) ? NULL
                                                  : refuse_value(key, text, "a whole number");
}

lq_error lq_header_get_real(const lq_header *header, const char *key, double *value)
{
    const char *text = lq_header_get(header, key);
    return text && lq_parse_real(text, value) ? NULL : refuse_value(key, text, "a number");
}

/* Room for one more element. Arrays double when their count reaches a power of two. */
static void *grown(void *array, size_t count, size_t element_size)
{
    return count & (count - 1) ? array : lq_resize(array, (count ? 2 * count : 1) * element_size);
}

void lq_header_set(lq_header *header, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = lq_vformat(format, arguments);
    va_end(arguments);
    struct lq_header_entry *entry = find(header, key);
    if (entry) {
        free(entry->value);
        entry->value = value;
        return;
    }
    header->entries = grown(header->entries, header->entry_count, sizeof *entry);
    header->entries[header->entry_count++] = (struct lq_header_entry){lq_format("%s", key), value};
}

/* Removes the keys that agree with `text` in their first `length` bytes. */
static void remove_matching(lq_header *header, const char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < header->entry_count; i++) {
        struct lq_header_entry entry = header->entries[i];
        if (strncmp(entry.key, text, length) != 0) {
            header->entries[kept++] = entry;
        } else {
            free(entry.key);
            free(entry.value);
        }
    }
    header->entry_count = kept;
}

void lq_header_remove(lq_header *header, const char *key)
{
    remove_matching(header, key, strlen(key) + 1);
}

void lq_header_remove_prefixed(lq_header *header, const char *prefix)
{
    remove_matching(header, prefix, strlen(prefix));
}

void lq_header_add_history(lq_header *header, const char *line)
{
    header->history = grown(header->history, header->history_count, sizeof(char *));
    header->history[header->history_count++] = lq_format("%s", line);
}

void lq_header_copy(lq_header *to, const lq_header *from)
{
    lq_header copy = {0};
    for (size_t i = 0; i < from->entry_count; i++)
        lq_header_set(&copy, from->entries[i].key, "%s", from->entries[i].value);
    for (size_t i = 0; i < from->history_count; i++)
        lq_header_add_history(&copy, from->history[i]);
    lq_header_clear(to);
    *to = copy;
}

void lq_header_copy_keys(lq_header *to, const lq_header *from, const char *const *keys)
{
    for (; *keys; keys++)
        if (lq_header_get(from, *keys))
            lq_header_set(to, *keys, "%s", lq_header_get(from, *keys));
}

void lq_header_clear(lq_header *header)
{
    for (size_t i = 0; i < header->entry_count; i++) {
        free(header->entries[i].key);
        free(header->entries[i].value);
    }
    for (size_t i = 0; i < header->history_count; i++)
        free(header->history[i]);
    free(header->entries);
    free(header->history);
    memset(header, 0, sizeof *header);
}

static void print_line(FILE *file, const char *key, const char *value)
{
    fprintf(file, "%s=", key);
    for (; *value; value++) {
        if (*value == '\\' || *value == '\n')
            putc_unlocked('\\', file);
        putc_unlocked(*value == '\n' ? 'n' : *value, file);
    }
    putc_unlocked('\n', file);
}

char *lq_header_text(const lq_header *header)
{
    char *text;
    size_t size;
    FILE *file = lq_allocated(open_memstream(&text, &size));
    for (size_t i = 0; i < header->entry_count; i++)
        print_line(file, header->entries[i].key, header->entries[i].value);
    for (size_t i = 0; i < header->history_count; i++)
        print_line(file, HISTORY, header->history[i]);
    return lq_allocated(fclose(file) == 0 ? text : NULL);
}

static bool unescape(char *value)
{
    char *end = value;
    for (; *value; value++) {
        bool escaped = *value == '\\';
        value += escaped;
        if (escaped && *value != '\\' && *value != 'n')
            return false;
        *end++ = (char)(escaped && *value == 'n' ? '\n' : *value);
    }
    *end = '\0';
    return true;
}

static lq_error parse_line(char *line, lq_header *header)
{
    char *value = line + strspn(line, KEY_CHARACTERS);
    if (value == line || *value != '=' || !unescape(value + 1))
        return lq_fail(LQ_FAILURE, "the header line '%.60s' is not a valid key=value", line);
    *value++ = '\0';
    if (strcmp(line, HISTORY) == 0)
        lq_header_add_history(header, value);
    else if (find(header, line))
        return lq_fail(LQ_FAILURE, "the header gives '%.60s' twice", line);
    else if (header->entry_count == LQ_MAX_HEADER_KEYS)
        return lq_fail(LQ_FAILURE, "the header has more keys than the limit of %d",
                       LQ_MAX_HEADER_KEYS);
    else
        lq_header_set(header, line, "%s", value);
    return NULL;
}

lq_error lq_header_parse(const char *text, size_t size, lq_header *header)
{
    lq_header_clear(header);
    if (size == 0 || text[size - 1] != '\n' || memchr(text, '\0', size))
        return lq_fail(LQ_FAILURE, "the header is not lines of text");
    char *copy = lq_allocated(strndup(text, size - 1)), *rest = copy;
    lq_error error = NULL;
    while (rest && !error)
        error = parse_line(strsep(&rest, "\n"), header);
    free(copy);
    return error;
}
