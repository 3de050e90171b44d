/* How quantities of one ensemble vary together from one configuration to the next. */
#ifndef LQ_STATS_COVARIANCE_H
#define LQ_STATS_COVARIANCE_H

#include "stats/estimate.h"

/* Fills the count x count `matrix`. Each quantity comes with its estimate, and has an error. */
LQ_CHECKED lq_error lq_correlation_matrix(const lq_ensemble *ensemble,
                                          const lq_quantity *const *quantities,
                                          const lq_estimate *estimates, size_t count,
                                          double *matrix);

#endif
