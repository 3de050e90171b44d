#include "io/foreign/export.h"

#include "core/conveyor.h"
#include "core/text.h"
#include "core/threads.h"
#include "io/parcel.h"
#include "io/reshape.h"

#include <string.h>

typedef struct {
    const lq_export *field;
    lq_site_gatherer *gather;
    size_t step, next_site;
    lq_output *output;
    lq_checksum sum;
} site_writing;

typedef struct {
    size_t first, count;
    lq_checksum sum;
    lq_parcel parcel;
} block;

static lq_error cut_block(void *state, void *item, bool *is_last)
{
    site_writing *all = state;
    block *own = item;
    size_t left = lq_volume(all->field->shape.extents) - all->next_site;
    own->first = all->next_site;
    own->count = lq_least(all->step, left);
    own->sum = (lq_checksum){.kind = all->sum.kind};
    all->next_site += own->count;
    *is_last = own->count == left;
    return NULL;
}

static lq_error fill_block(void *state, void *item)
{
    const site_writing *all = state;
    block *own = item;
    const lq_shape shape = all->field->shape;
    const size_t offset = own->first * lq_site_size(shape), size = own->count * lq_site_size(shape);
    uint8_t *sites;
    LQ_TRY(lq_parcel_room(&own->parcel, size, lq_is_worth_giving(all->output, lq_field_size(shape)),
                          &sites));
    all->gather(all->field, own->first, own->count, sites);
    if (own->sum.kind != LQ_SCIDAC_CHECKSUM)
        lq_checksum_add(&own->sum, shape, sites, offset, size);
    if (all->field->order == LQ_BIG_ENDIAN && all->output)
        lq_swap_bytes(sites, size, lq_real_size(shape.precision));
    if (own->sum.kind == LQ_SCIDAC_CHECKSUM)
        lq_checksum_add(&own->sum, shape, sites, offset, size);
    return NULL;
}

static lq_error write_block(void *state, void *item)
{
    site_writing *all = state;
    block *own = item;
    lq_checksum_join(&all->sum, own->sum);
    size_t size = own->count * lq_site_size(all->field->shape);
    return all->output ? lq_parcel_send(&own->parcel, size, all->output) : NULL;
}

static void release_block(void *item)
{
    lq_parcel_free(&((block *)item)->parcel);
}

lq_error lq_export_gathered(const lq_export *field, lq_site_gatherer *gather, size_t unit,
                            lq_output *output, lq_checksum *sum)
{
    static const lq_stages stages = {sizeof(block), cut_block, fill_block, write_block,
                                     release_block};
    site_writing all = {field, gather, (LQ_BLOCK_SITES + unit - 1) / unit * unit, .output = output,
                        .sum.kind = sum ? sum->kind : LQ_NO_CHECKSUM};
    LQ_TRY(lq_convey(&stages, &all, lq_movers_for(lq_field_size(field->shape))));
    if (sum)
        *sum = all.sum;
    return NULL;
}

static void gather_in_order(const lq_export *field, size_t first, size_t count, uint8_t *result)
{
    const size_t site_size = lq_site_size(field->shape);
    if (lq_same_site_shape(field->held, field->shape))
        memcpy(result, (const uint8_t *)field->payload + first * site_size, count * site_size);
    else
        lq_reshape_links(field->held, field->payload, first * LQ_DIRECTIONS, count * LQ_DIRECTIONS,
                         field->shape, result);
}

lq_error lq_export_sites(const lq_export *field, lq_output *output, lq_checksum *sum)
{
    return lq_export_gathered(field, gather_in_order, 1, output, sum);
}

char *lq_export_label(const lq_export *field, const char *key, const char *otherwise)
{
    const char *value = lq_header_get(field->header, key);
    return lq_printable(value ? value : otherwise);
}
