#include "core/error.h"

#include "core/memory.h"
#include "core/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static lq_error new_error(lq_status status, int system_code, char *message)
{
    lq_error error = lq_new(sizeof *error);
    *error = (struct lq_failure){status, system_code, message};
    return error;
}

lq_error lq_fail(lq_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = lq_vformat(format, arguments);
    va_end(arguments);
    return new_error(status, 0, message);
}

lq_error lq_fail_errno(const char *format, ...)
{
    int code = errno;
    va_list arguments;
    va_start(arguments, format);
    char *message = lq_vformat(format, arguments);
    va_end(arguments);
    lq_append(&message, ": %s", strerror(code));
    return new_error(LQ_FAILURE, code, message);
}

lq_error lq_error_at(lq_error error, const char *format, ...)
{
    if (!error)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    char *message = lq_vformat(format, arguments);
    va_end(arguments);
    lq_append(&message, ": %s", error->message);
    free(error->message);
    error->message = message;
    return error;
}

lq_error lq_first_error(lq_error first, lq_error second)
{
    if (!first)
        return second;
    lq_error_free(second);
    return first;
}

void lq_error_free(lq_error error)
{
    if (error)
        free(error->message);
    free(error);
}
