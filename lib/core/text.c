#include "core/text.h"

#include "core/memory.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *lq_vformat(const char *format, va_list arguments)
{
    char *text;
    return lq_allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *lq_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lq_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void lq_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *tail = lq_vformat(format, arguments);
    va_end(arguments);
    size_t length = *text ? strlen(*text) : 0, added = strlen(tail) + 1;
    *text = lq_resize(*text, length + added);
    memcpy(*text + length, tail, added);
    free(tail);
}

char *lq_printable(const char *text)
{
    char *printable = lq_new(4 * strlen(text) + 1), *end = printable;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\t' || *c == '\n' || *c == '\r')
            end += sprintf(end, "\\%c", *c == '\t' ? 't' : *c == '\n' ? 'n' : 'r');
        else if (iscntrl(*c))
            end += sprintf(end, "\\x%02x", *c);
        else
            *end++ = (char)*c;
    }
    return printable;
}

lq_number_text lq_real_text(double value)
{
    lq_number_text number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

double lq_rounded(double value, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

bool lq_parse_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool lq_parse_unsigned(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

int lq_find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

lq_error lq_parse_choice(const char *const *names, const char *name, int *choice)
{
    *choice = lq_find_name(names, name);
    if (*choice >= 0)
        return NULL;
    char *known = NULL;
    for (; *names; names++)
        lq_append(&known, "%s%s", known ? ", " : "", *names);
    lq_error error = lq_fail(LQ_USAGE, "'%s' is not one of %s", name, known);
    free(known);
    return error;
}
