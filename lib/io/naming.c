#include "io/naming.h"

#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL = 100, MAX_WIDTH_DIGITS = 2 };

typedef struct {
    enum { CONFIG, RECORD, CHAIN, TEXT } kind;
    int width;
    size_t length; /* in the pattern */
} piece;

static piece piece_at(const char *pattern)
{
    static const char *const names[] = {[CONFIG] = "d", [RECORD] = "{record}", [CHAIN] = "{chain}"};
    if (*pattern != '%')
        return (piece){TEXT, 0, 1};
    size_t digits = strspn(pattern + 1, "0123456789");
    for (int kind = CONFIG; kind < TEXT && digits <= MAX_WIDTH_DIGITS; kind++)
        if (strncmp(pattern + 1 + digits, names[kind], strlen(names[kind])) == 0)
            return (piece){kind, (int)strtol(pattern + 1, NULL, 10),
                           1 + digits + strlen(names[kind])};
    return (piece){TEXT, 0, pattern[1] == '%' ? 2 : 1};
}

bool lq_is_name_pattern(const char *name)
{
    while (*name && piece_at(name).kind == TEXT)
        name += piece_at(name).length;
    return *name != '\0';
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
    while (*pattern) {
        piece next = piece_at(pattern);
        if (next.kind == TEXT)
            lq_append(&name, "%c", *pattern);
        else if (next.kind == RECORD)
            lq_append(&name, "%0*" PRIu64, next.width, place);
        else
            append_label(&name, header, next.kind == CONFIG ? "config" : "chain", next.width);
        pattern += next.length;
    }
    return name;
}

char *lq_member_name(const lq_header *header, uint64_t copy, const char *ending)
{
    char *name = lq_format("%s", "");
    append_label(&name, header, "chain", 0);
    if (!lq_header_is(header, "kind", "gauge")) {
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
