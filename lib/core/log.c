#include "core/log.h"

#include "core/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double REDRAW_SECONDS = 0.25;

static lq_verbosity current_verbosity = LQ_NORMAL;
static atomic_bool progress_shown;
static _Atomic double next_redraw;

void lq_set_verbosity(lq_verbosity verbosity)
{
    current_verbosity = verbosity;
}

static void print(const char *label, const char *ending, const char *format, va_list arguments)
{
    char *text = lq_vformat(format, arguments), *line = lq_printable(text);
    bool erase = atomic_exchange(&progress_shown, *ending != '\n');
    fprintf(stderr, "%s%s: %s%s%s", erase ? ERASE_LINE : "", program_invocation_short_name, label,
            line, ending);
    free(line);
    free(text);
}

#define PRINT_ARGUMENTS(label, ending)                                                             \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print(label, ending, format, arguments);                                                   \
        va_end(arguments);                                                                         \
    } while (0)

void lq_message(const char *format, ...)
{
    PRINT_ARGUMENTS("", "\n");
}

void lq_warning(const char *format, ...)
{
    PRINT_ARGUMENTS("warning: ", "\n");
}

void lq_notice(const char *format, ...)
{
    if (current_verbosity >= LQ_NORMAL)
        PRINT_ARGUMENTS("", "\n");
}

void lq_detail(const char *format, ...)
{
    if (current_verbosity >= LQ_VERBOSE)
        PRINT_ARGUMENTS("", "\n");
}

void lq_progress(const char *format, ...)
{
    double now = lq_seconds(), due = next_redraw;
    if (now < due)
        return;
    next_redraw = now + REDRAW_SECONDS;
    /* The first call only starts the clock, so a quick run shows nothing. The cursor goes back to
     * the margin, so that a table printed by a later stage does not start in mid-line. */
    if (due > 0 && current_verbosity >= LQ_NORMAL && isatty(STDERR_FILENO))
        PRINT_ARGUMENTS("", "\033[K\r");
}

void lq_erase_progress(void)
{
    if (atomic_exchange(&progress_shown, false))
        fputs(ERASE_LINE, stderr);
}

double lq_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
