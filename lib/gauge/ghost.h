#ifndef LQ_GAUGE_GHOST_H
#define LQ_GAUGE_GHOST_H

#include "field/su3_field.h"
#include "gauge/momenta.h"

/* The ghost propagator of lq-measure(1) for each of the momenta, none of them zero, averaged over
 * its class; with three directions, at equal time. The links are taken to be in the gauge already.
 * It is an error if the Faddeev-Popov operator shows a negative eigenvalue. */
LQ_CHECKED lq_error lq_ghost_propagator(const lq_su3_field *links, const lq_momenta *momenta,
                                        double *values);

#endif
