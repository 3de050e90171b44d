#ifndef LQ_GAUGE_GLUON_H
#define LQ_GAUGE_GLUON_H

#include "field/su3_field.h"
#include "gauge/momenta.h"

/* The gluon propagator of lq-measure(1) for each of the momenta, averaged over its class; with
 * three directions, at equal time. The links are taken to be in the gauge already. */
LQ_CHECKED lq_error lq_gluon_propagator(const lq_su3_field *links, const lq_momenta *momenta,
                                        double *values);

#endif
