#include "io/place.h"

#include <inttypes.h>
#include <stdlib.h>

lq_error lq_place_blame(const lq_place *place, lq_error error)
{
    if (place->record && place->config)
        error = lq_error_at(error, "record %" PRIu64 " (config %s)", place->record, place->config);
    else if (place->record)
        error = lq_error_at(error, "record %" PRIu64, place->record);
    return place->file ? lq_error_at(error, "%s", place->file) : error;
}

void lq_place_clear(lq_place *place)
{
    free(place->file);
    free(place->config);
    *place = (lq_place){0};
}
