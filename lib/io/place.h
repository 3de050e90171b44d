/* Where a record lies, or where an error arose. */
#ifndef LQ_IO_PLACE_H
#define LQ_IO_PLACE_H

#include "core/error.h"

#include <stdint.h>

typedef struct {
    char *file;
    const char *format;   /* "lq", "nersc", ...; NULL outside a record */
    uint64_t record;      /* in its file, from 1; 0 outside a record */
    char *config;         /* or NULL */
    uint64_t stored_size; /* the bytes that it takes in its file */
} lq_place;

/* Puts the place before an error: "run.lq: record 7 (config 140)". */
LQ_CHECKED lq_error lq_place_blame(const lq_place *place, lq_error error);
void lq_place_clear(lq_place *place);

#endif
