#include "io/naming.h"

#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL = 100, MAX_WIDTH_DIGITS = 2 };

/* The letter of the conversion that starts here, or NULL. */
static const char *conversion_at(const char *text)
{
    if (*text != '%')
        return NULL;
    size_t digits = strspn(text + 1, "0123456789");
    const char *letter = text + 1 + digits;
    bool known =
        *letter == 'd' || *letter == 'n' || (digits == 0 && (*letter == 'c' || *letter == '%'));
    return known && digits <= MAX_WIDTH_DIGITS ? letter : NULL;
}

bool lq_is_name_pattern(const char *name)
{
    for (; *name; name++) {
        const char *letter = conversion_at(name);
        if (letter && *letter != '%')
            return true;
        name = letter ? letter : name;
    }
    return false;
}

/* Whatever a header says, the name stays within its folder, and is neither hidden nor an option. */
static void append_label(char **name, const lq_header *header, const char *key, int width)
{
    const char *value = lq_header_get(header, key);
    char *label = lq_format("%.*s", MAX_LABEL, value ? value : "0"), *end = label;
    for (const char *c = label; *c; c++) {
        bool plain = isalnum((uint8_t)*c) || strchr("_+=,", *c) || (*c == '-' && end > label);
        if (*c != '.')
            *end++ = (char)(plain ? *c : '_');
        else if (end > label && c[1] && c[1] != '.')
            *end++ = '.';
    }
    *end = '\0';
    for (int length = (int)(end - label); length < width; length++)
        lq_append(name, "0");
    lq_append(name, "%s", *label ? label : "_");
    free(label);
}

char *lq_fill_name(const char *pattern, const lq_header *header, uint64_t place)
{
    char *name = lq_format("%s", "");
    for (; *pattern; pattern++) {
        const char *letter = conversion_at(pattern);
        int width = letter ? (int)strtol(pattern + 1, NULL, 10) : 0;
        if (!letter || *letter == '%')
            lq_append(&name, "%c", *pattern);
        else if (*letter == 'n')
            lq_append(&name, "%0*" PRIu64, width, place);
        else
            append_label(&name, header, *letter == 'd' ? "config" : "chain", width);
        pattern = letter ? letter : pattern;
    }
    return name;
}

char *lq_member_name(const lq_header *header, uint64_t copy, const char *ending)
{
    char *name = lq_format("%s", "");
    append_label(&name, header, "chain", 0);
    const char *kind = lq_header_get(header, "kind");
    if (kind && strcmp(kind, "gauge") != 0) {
        lq_append(&name, ".");
        append_label(&name, header, "kind", 0);
    }
    if (copy > 1)
        lq_append(&name, "-%" PRIu64, copy);
    lq_append(&name, ".");
    append_label(&name, header, "config", 0);
    lq_append(&name, ".%s", ending);
    return name;
}
