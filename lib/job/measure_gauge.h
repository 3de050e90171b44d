/* The measurements that belong to a gauge: the one in the field's header, else Landau gauge. */
#ifndef LQ_JOB_MEASURE_GAUGE_H
#define LQ_JOB_MEASURE_GAUGE_H

#include "job/rows.h"

LQ_CHECKED lq_error lq_measure_theta(const lq_subject *subject);

/* `momenta` is as for lq_choose_momenta, or NULL for the defaults. A field that is not in the gauge
 * is refused, but one whose header names none may also be in Coulomb gauge. */
LQ_CHECKED lq_error lq_measure_gluon(const lq_subject *subject, const char *momenta);
LQ_CHECKED lq_error lq_measure_ghost(const lq_subject *subject, const char *momenta);

#endif
