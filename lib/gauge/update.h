/* Markov-chain updates under the Wilson action. A sweep visits the directions x, y, z, t, and in
 * each the even sites before the odd ones. */
#ifndef LQ_GAUGE_UPDATE_H
#define LQ_GAUGE_UPDATE_H

#include "field/su3_field.h"

/* Its random numbers depend on `key` and `update`, and not on the device or the threads. */
LQ_CHECKED lq_error lq_heatbath_sweep(lq_su3_field *links, double beta, uint64_t key,
                                      uint64_t update);

/* Keeps the action. */
LQ_CHECKED lq_error lq_overrelaxation_sweep(lq_su3_field *links);

/* One heat-bath sweep and its overrelaxation sweeps. */
LQ_CHECKED lq_error lq_update(lq_su3_field *links, double beta, uint64_t overrelaxations,
                              uint64_t key, uint64_t update);

#endif
