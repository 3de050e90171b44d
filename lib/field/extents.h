/* The size of a periodic four-dimensional lattice. Directions 0 to 3 are x, y, z and t. */
#ifndef LQ_FIELD_EXTENTS_H
#define LQ_FIELD_EXTENTS_H

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>

enum { LQ_DIRECTIONS = 4, LQ_TIME = 3, LQ_MAX_EXTENT = 16384 };

/* Sites are numbered in 32 bits; links and bytes in 64. */
#define LQ_MAX_VOLUME UINT32_MAX

typedef struct {
    uint32_t length[LQ_DIRECTIONS];
} lq_extents;

/* Fails unless every length is even, from 2 to LQ_MAX_EXTENT, and the volume within its limit. */
LQ_CHECKED lq_error lq_make_extents(const int64_t length[LQ_DIRECTIONS], lq_extents *extents);

/* Reads "16" or "16x16x16x32", with the same checks. A failure has status `status`. */
LQ_CHECKED lq_error lq_parse_extents(const char *text, lq_status status, lq_extents *extents);

/* "16x16x16x32". Use as lq_extents_text(e).text */
typedef struct {
    char text[48];
} lq_extents_label;
lq_extents_label lq_extents_text(lq_extents extents);

uint64_t lq_volume(lq_extents extents);
bool lq_same_extents(lq_extents a, lq_extents b);

#endif
