/* A field of SU(3) matrices on a device, two rows each: a gauge field or a gauge transformation. */
#ifndef LQ_FIELD_SU3_FIELD_H
#define LQ_FIELD_SU3_FIELD_H

#include "field/lattice.h"
#include "field/links.h"

/* All zero is no field, which may be freed. */
typedef struct {
    const lq_lattice *lattice;
    lq_precision precision;
    int slots; /* matrices per site */
    void *data;
} lq_su3_field;

/* The matrices are unspecified until they are filled, copied or loaded. */
LQ_CHECKED lq_error lq_su3_field_create(const lq_lattice *lattice, lq_precision precision,
                                        int slots, lq_su3_field *field);
void lq_su3_field_free(lq_su3_field *field);
void lq_su3_field_swap(lq_su3_field *a, lq_su3_field *b);

LQ_CHECKED lq_error lq_su3_field_set_unit(lq_su3_field *field);
LQ_CHECKED lq_error lq_su3_field_set_random(lq_su3_field *field, uint64_t key);

/* Between fields of one shape. Matrices that gain precision are projected onto SU(3). */
LQ_CHECKED lq_error lq_su3_field_copy(lq_su3_field *to, const lq_su3_field *from);

/* From and to links of the same extents. Links that are foreign or gain precision are projected
 * if `project` is set. Those that are stored must have two rows. A transformation is held like
 * links, with one matrix on a site. */
LQ_CHECKED lq_error lq_su3_field_load(lq_su3_field *field, const lq_links *links, bool project);
LQ_CHECKED lq_error lq_su3_field_store(const lq_su3_field *field, const lq_links *links);

#endif
