#include "io/foreign/words.h"

#include "core/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

lq_word lq_trimmed(const char *text, size_t length)
{
    for (; length > 0 && isspace((uint8_t)*text); length--)
        text++;
    while (length > 0 && isspace((uint8_t)text[length - 1]))
        length--;
    lq_word word = {""};
    if (length < sizeof word.text)
        memcpy(word.text, text, length);
    else
        memcpy(mempcpy(word.text, text, sizeof word.text - 4), "...", 4);
    return word;
}

lq_word lq_xml_value(const char *xml, const char *tag)
{
    size_t length = strlen(tag);
    for (const char *at = xml; at && (at = strchr(at, '<'));) {
        if (strncmp(++at, "!--", 3) == 0) {
            at = strstr(at, "-->");
        } else if (strncmp(at, tag, length) == 0 &&
                   (at[length] == '>' || isspace((uint8_t)at[length]))) {
            const char *close = strchr(at, '>');
            return close ? lq_trimmed(close + 1, strcspn(close + 1, "<")) : (lq_word){""};
        }
    }
    return (lq_word){""};
}

bool lq_xml_says(const char *xml, const char *tag, const char *value)
{
    return strcmp(lq_xml_value(xml, tag).text, value) == 0;
}

bool lq_parse_hex(const char *text, uint32_t *value)
{
    char *end;
    uint64_t number = strtoull(text, &end, 16);
    *value = (uint32_t)number;
    return isxdigit((uint8_t)*text) && *end == '\0' && number <= UINT32_MAX;
}

bool lq_parse_length(const char *text, int64_t *value)
{
    uint64_t number;
    bool valid = lq_parse_unsigned(text, &number) && number <= INT64_MAX;
    *value = valid ? (int64_t)number : 0;
    return valid;
}
