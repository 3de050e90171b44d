#include "io/parcel.h"

#include "core/memory.h"

#include <stdlib.h>

static size_t rounded_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

bool lq_is_worth_giving(const lq_output *output, uint64_t size)
{
    return output && output->is_pipe && size >= 2 * LQ_HUGE_PAGE;
}

static bool renew(lq_parcel *parcel)
{
    if (parcel->given > 0 && lq_discard(lq_pages_within(parcel->memory, parcel->capacity)))
        parcel->given = 0;
    return parcel->given == 0;
}

lq_error lq_parcel_room(lq_parcel *parcel, size_t size, bool is_gift, uint8_t **room)
{
    if (parcel->given + size > parcel->capacity && !renew(parcel))
        return lq_fail_errno("cannot release memory that went into a pipe");
    if (size > parcel->capacity) {
        void *memory;
        size_t capacity = is_gift ? rounded_up(size, LQ_HUGE_PAGE) : size;
        LQ_TRY(lq_allocate(capacity, "a part of a record", &memory));
        free(parcel->memory);
        *parcel = (lq_parcel){memory, capacity, 0, is_gift};
    }
    *room = parcel->memory + parcel->given;
    return NULL;
}

lq_error lq_parcel_send(lq_parcel *parcel, size_t size, lq_output *output)
{
    uint8_t *piece = parcel->memory + parcel->given;
    if (!parcel->is_gift)
        return lq_output_write(output, piece, size);
    parcel->given += rounded_up(size, LQ_CACHE_LINE);
    return lq_output_give(output, piece, size);
}

/* Pages that a pipe may still hold cannot even be freed. */
void lq_parcel_free(lq_parcel *parcel)
{
    if (renew(parcel))
        free(parcel->memory);
    *parcel = (lq_parcel){0};
}
