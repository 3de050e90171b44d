#include "field/gauge_field.h"

#include "core/text.h"

#include <stdlib.h>

/* Before the lattice is laid out, which takes long if it is huge. */
static lq_error check_memory(lq_device device, lq_extents extents, lq_precision precision)
{
    lq_links shape = {.extents = extents, .precision = precision, .rows = 2};
    char *purpose = lq_format("a %s gauge field", lq_extents_text(extents).text);
    lq_error error = lq_device_check_memory(device, (double)lq_links_size(&shape), purpose);
    free(purpose);
    return error;
}

lq_error lq_gauge_field_prepare(lq_gauge_field *field, lq_device device, lq_extents extents,
                                lq_precision precision)
{
    if (field->links.data && field->lattice->device == device &&
        lq_same_extents(field->lattice->extents, extents) && field->links.precision == precision)
        return NULL;
    lq_gauge_field_free(field);
    LQ_TRY(check_memory(device, extents, precision));
    LQ_TRY(lq_lattice_create(device, extents, &field->lattice));
    return lq_su3_field_create(field->lattice, precision, LQ_DIRECTIONS, &field->links);
}

lq_error lq_gauge_field_load(lq_gauge_field *field, lq_device device, lq_precision precision,
                             const lq_links *links)
{
    LQ_TRY(lq_gauge_field_prepare(field, device, links->extents, precision));
    return lq_su3_field_load(&field->links, links, true);
}

void lq_gauge_field_free(lq_gauge_field *field)
{
    lq_su3_field_free(&field->links);
    lq_lattice_free(field->lattice);
    field->lattice = NULL;
}
