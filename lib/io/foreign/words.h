/* Short values in the text of foreign headers. */
#ifndef LQ_IO_FOREIGN_WORDS_H
#define LQ_IO_FOREIGN_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char text[96];
} lq_word;

/* Without the blanks around it. What does not fit ends in "...", and so is no number or name. */
lq_word lq_trimmed(const char *text, size_t length);

/* The text of the first element with this tag; empty if there is none or `xml` is NULL. Real files
 * hold XML that no conforming parser accepts. */
lq_word lq_xml_value(const char *xml, const char *tag);
bool lq_xml_says(const char *xml, const char *tag, const char *value);

/* True if all of `text` is such a number. Hexadecimal may start with 0x. */
bool lq_parse_hex(const char *text, uint32_t *value);
bool lq_parse_length(const char *text, int64_t *value);

#endif
