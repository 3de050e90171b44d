#include "field/extents.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

lq_error lq_make_extents(const int64_t length[LQ_DIRECTIONS], lq_extents *extents)
{
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        if (length[mu] < 2 || length[mu] > LQ_MAX_EXTENT)
            return lq_fail(LQ_FAILURE, "the %c extent, %" PRId64 ", is outside 2..%d", "xyzt"[mu],
                           length[mu], LQ_MAX_EXTENT);
        if (length[mu] % 2 != 0)
            return lq_fail(LQ_FAILURE, "the %c extent, %" PRId64 ", is odd; extents must be even",
                           "xyzt"[mu], length[mu]);
        extents->length[mu] = (uint32_t)length[mu];
    }
    if (lq_volume(*extents) > LQ_MAX_VOLUME)
        return lq_fail(LQ_FAILURE, "a %s lattice has more sites than the limit of 2^32 - 1",
                       lq_extents_text(*extents).text);
    return NULL;
}

lq_error lq_parse_extents(const char *text, lq_status status, lq_extents *extents)
{
    int64_t length[LQ_DIRECTIONS];
    int count = 0;
    char *end = NULL;
    for (const char *next = text; count < LQ_DIRECTIONS && isdigit((unsigned char)*next);) {
        length[count++] = strtoll(next, &end, 10);
        next = end + (*end == 'x');
    }
    if ((count != 1 && count != LQ_DIRECTIONS) || *end != '\0')
        return lq_fail(status, "'%s' is not a lattice size such as 16 or 16x16x16x32", text);
    for (int mu = count; mu < LQ_DIRECTIONS; mu++)
        length[mu] = length[0];
    lq_error error = lq_make_extents(length, extents);
    if (error)
        error->status = status;
    return error;
}

lq_extents_label lq_extents_text(lq_extents extents)
{
    lq_extents_label label;
    const uint32_t *length = extents.length;
    snprintf(label.text, sizeof label.text, "%" PRIu32 "x%" PRIu32 "x%" PRIu32 "x%" PRIu32,
             length[0], length[1], length[2], length[3]);
    return label;
}

uint64_t lq_volume(lq_extents extents)
{
    return (uint64_t)extents.length[0] * extents.length[1] * extents.length[2] * extents.length[3];
}

bool lq_same_extents(lq_extents a, lq_extents b)
{
    return memcmp(a.length, b.length, sizeof a.length) == 0;
}
