/* A gauge field with the lattice that it lives on. */
#ifndef LQ_FIELD_GAUGE_FIELD_H
#define LQ_FIELD_GAUGE_FIELD_H

#include "field/su3_field.h"

/* All zero is no field, which may be prepared or freed. */
typedef struct {
    lq_lattice *lattice;
    lq_su3_field links;
} lq_gauge_field;

/* Gives the field this shape, keeping its memory if it has that shape already. */
LQ_CHECKED lq_error lq_gauge_field_prepare(lq_gauge_field *field, lq_device device,
                                           lq_extents extents, lq_precision precision);

/* Prepares the field for these links and loads them, projected if they need it. */
LQ_CHECKED lq_error lq_gauge_field_load(lq_gauge_field *field, lq_device device,
                                        lq_precision precision, const lq_links *links);

void lq_gauge_field_free(lq_gauge_field *field);

#endif
