/* Heat bath and overrelaxation of the links. A sweep visits the directions x, y, z, t, and in each
 * the colours in turn: under the Wilson action, the even sites and then the odd ones. But where all
 * extents are multiples of 4, its overrelaxation goes by stars: kernels/gauge/star_update.h. */
#ifndef LQ_GAUGE_UPDATE_H
#define LQ_GAUGE_UPDATE_H

#include "gauge/action.h"

/* With `beta` alone, the Wilson action. */
typedef struct {
    double beta;
    const lq_action *action;
    lq_colouring colourings[LQ_DIRECTIONS];
} lq_heatbath;

/* If the lattice cannot be coloured for the action, the usage error names extents that can. */
LQ_CHECKED lq_error lq_heatbath_for(const lq_action *action, lq_extents extents, double beta,
                                    lq_heatbath *heatbath);

/* Its random numbers depend on `key` and `update`, and not on the device or the threads. */
LQ_CHECKED lq_error lq_heatbath_sweep(const lq_heatbath *heatbath, lq_su3_field *links,
                                      uint64_t key, uint64_t update);

/* Keeps the action. */
LQ_CHECKED lq_error lq_overrelaxation_sweep(const lq_heatbath *heatbath, lq_su3_field *links);

/* One heat-bath sweep and its overrelaxation sweeps. */
LQ_CHECKED lq_error lq_update_links(const lq_heatbath *heatbath, lq_su3_field *links,
                                    uint64_t overrelaxations, uint64_t key, uint64_t update);

#endif
