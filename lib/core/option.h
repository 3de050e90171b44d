/* One command-line option: how its argument is read, and written back into a history. */
#ifndef LQ_CORE_OPTION_H
#define LQ_CORE_OPTION_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>

/* Exactly one target is set. What it holds before parsing is the default. */
typedef struct {
    const char *name;     /* without the dashes; NULL ends a table */
    char letter;          /* or 0 */
    const char *argument; /* its name in --help; NULL for a flag */
    const char *help;     /* with the default in brackets; NULL hides the option */

    bool *flag;
    const char **text;
    const char ***list; /* a repeatable option: a NULL-terminated array, which starts as NULL */
    uint64_t *count;    /* a whole number, at least 0 */
    double *real;       /* a finite number */
    int *choice;        /* a place in `choices` */

    const char *const *choices; /* NULL-terminated */
    double min, max;            /* for a count or a real, ends included; max = 0 means no limit */
    bool positive;              /* a real must be above 0 */
    bool any_sign;              /* a real has no lower limit */
    bool unrecorded;            /* left out of the history, as the names of outputs are */
    bool given;                 /* set by parsing */
} lq_option;

/* Stores the argument in the target, or says what is wrong with it (LQ_USAGE). */
LQ_CHECKED lq_error lq_option_parse(lq_option *option, const char *argument);

/* Appends " --name value" with the target's present value, quoted for a shell. An unset flag,
 * a NULL text, a negative choice and a NaN append nothing. */
void lq_option_append(const lq_option *option, char **line);

#endif
