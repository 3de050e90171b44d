/* How far a field is from Landau or Coulomb gauge. lq-gaugefix(1) has the definitions. */
#ifndef LQ_GAUGE_CONDITION_H
#define LQ_GAUGE_CONDITION_H

#include "field/su3_field.h"

typedef enum { LQ_LANDAU, LQ_COULOMB } lq_gauge;

/* "landau", "coulomb", NULL */
extern const char *const lq_gauge_names[];

/* The number of directions in the gauge's functional. */
int lq_gauge_directions(lq_gauge gauge);

typedef struct {
    double functional, theta;
    double worst_theta; /* theta again, or in Coulomb gauge its largest value on a time slice */
    double local_theta; /* its largest value on a site */
} lq_gauge_condition;

/* Of the links as the transformation `g`, which may be NULL, would leave them. */
LQ_CHECKED lq_error lq_measure_gauge_condition(const lq_su3_field *links, const lq_su3_field *g,
                                               lq_gauge gauge, lq_gauge_condition *condition);

/* From the sums of the latest kernel, without `local_theta`: of all time slices, or of some. */
LQ_CHECKED lq_error lq_condition_from_sums(const lq_lattice *lattice, lq_gauge gauge,
                                           lq_gauge_condition *condition);
lq_gauge_condition lq_condition_of_slices(const lq_lattice *lattice, lq_gauge gauge, uint32_t first,
                                          uint32_t end);

#endif
