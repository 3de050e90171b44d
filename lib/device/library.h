/* Shared libraries that are loaded on first use, so that they slow the start of no tool. */
#ifndef LQ_DEVICE_LIBRARY_H
#define LQ_DEVICE_LIBRARY_H

#include "core/error.h"

typedef struct {
    const char *name; /* NULL ends a table */
    void *target;     /* the address of a function pointer */
} lq_symbol;

/* Fills in the targets. The library stays loaded. */
LQ_CHECKED lq_error lq_load_library(const char *file, const lq_symbol *symbols);

#endif
