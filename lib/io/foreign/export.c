#include "io/foreign/export.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/foreign/import.h"

#include <stdlib.h>
#include <string.h>

lq_checksum lq_export_checksum(const lq_export *field, lq_checksum sum)
{
    lq_checksum_add(&sum, field->payload, lq_site_size(field->shape), 0,
                    lq_volume(field->shape.extents));
    return sum;
}

lq_error lq_export_sites(const lq_export *field, lq_output *output, lq_checksum *sum)
{
    if (field->order == LQ_LITTLE_ENDIAN)
        return lq_output_write(output, field->payload, lq_field_size(field->shape));
    const size_t site_size = lq_site_size(field->shape), volume = lq_volume(field->shape.extents);
    uint8_t *block = lq_new(LQ_BLOCK_SITES * site_size);
    lq_error error = NULL;
    for (size_t first = 0; first < volume && !error; first += LQ_BLOCK_SITES) {
        size_t count = lq_least(LQ_BLOCK_SITES, volume - first), size = count * site_size;
        memcpy(block, (const uint8_t *)field->payload + first * site_size, size);
        lq_swap_bytes(block, size, lq_real_size(field->shape.precision));
        if (sum)
            lq_checksum_add(sum, block, site_size, first, count);
        error = lq_output_write(output, block, size);
    }
    free(block);
    return error;
}

char *lq_export_label(const lq_export *field, const char *key, const char *otherwise)
{
    const char *value = lq_header_get(field->header, key);
    return lq_printable(value ? value : otherwise);
}
