/* Memory for one piece of data after another. Pieces that go into a pipe each get new pages, which
 * the pipe is given; any others take turns at the same place, which stays in the cache. */
#ifndef LQ_IO_PARCEL_H
#define LQ_IO_PARCEL_H

#include "core/output.h"

/* All zero is a new one. */
typedef struct {
    uint8_t *memory;
    size_t capacity, given;
    bool is_gift;
} lq_parcel;

/* Whether so many bytes in all are worth new pages. `output` may be NULL. */
bool lq_is_worth_giving(const lq_output *output, uint64_t size);

/* Room for the next piece, aligned for vectors. `is_gift` is the same in every call. */
LQ_CHECKED lq_error lq_parcel_room(lq_parcel *parcel, size_t size, bool is_gift, uint8_t **room);

/* Writes the piece in the latest room. */
LQ_CHECKED lq_error lq_parcel_send(lq_parcel *parcel, size_t size, lq_output *output);

void lq_parcel_free(lq_parcel *parcel);

#endif
