/* Strings and numbers as text, always in the C locale. Returned strings are the caller's. */
#ifndef LQ_CORE_TEXT_H
#define LQ_CORE_TEXT_H

#include "core/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

LQ_NEVER_NULL LQ_PRINTF(1) char *lq_format(const char *format, ...);
LQ_NEVER_NULL char *lq_vformat(const char *format, va_list arguments);

/* Appends to *text, which may start as NULL. */
LQ_PRINTF(2) void lq_append(char **text, const char *format, ...);

/* `text` on one line and in one table cell: control characters become \t, \n, \r or \xHH. */
LQ_NEVER_NULL char *lq_printable(const char *text);

/* The fewest digits, from 15 on, that read back as exactly `value`. Use as lq_real_text(x).text */
typedef struct {
    char text[32];
} lq_number_text;
lq_number_text lq_real_text(double value);

/* The double nearest to `value` in so many decimal digits: seven times 0.005 becomes 0.035. */
double lq_rounded(double value, int digits);

/* True if all of `text` is a finite number, or an unsigned decimal integer that fits. */
bool lq_parse_real(const char *text, double *value);
bool lq_parse_unsigned(const char *text, uint64_t *value);

/* The place of `name` in a NULL-terminated list, or -1. */
int lq_find_name(const char *const *names, const char *name);

/* The same, where a name that is not there is a usage error that lists those that are. */
LQ_CHECKED lq_error lq_parse_choice(const char *const *names, const char *name, int *choice);

#endif
