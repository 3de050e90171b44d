/* Keeps a tool from writing over its input, or two outputs over each other. */
#ifndef LQ_CORE_CLASH_H
#define LQ_CORE_CLASH_H

#include "core/error.h"

/* A name for the regular file behind an input, whatever links lead to it, for the caller to free.
 * NULL if there is none. "-" is standard input. */
char *lq_input_identity(const char *name);

/* A usage error if the two name one file. `output` is NULL for standard output; `input` may be "-",
 * or NULL for none. */
LQ_CHECKED lq_error lq_refuse_overwriting(const char *output, const char *input);

/* A usage error if two of the `count` outputs are one place, or one of them is among the
 * NULL-terminated inputs. An output may be NULL for none, or "-". */
LQ_CHECKED lq_error lq_refuse_clashes(const char *const *outputs, int count,
                                      const char *const *inputs);

#endif
