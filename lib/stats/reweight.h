/* One ensemble of the Wilson action seen at a nearby beta (Ferrenberg and Swendsen, 1988). */
#ifndef LQ_STATS_REWEIGHT_H
#define LQ_STATS_REWEIGHT_H

#include "stats/catalog.h"

typedef struct {
    lq_pool *pool;
    const lq_series *plaquette;
    double beta, plaquette_count;
    double reach; /* the shift in beta that moves the action by its standard deviation */
} lq_reweighting;

/* Fails unless the ensemble's name gives action=wilson, beta and L, and it has plaquettes. */
LQ_CHECKED lq_error lq_prepare_reweighting(const lq_catalog *plain, lq_reweighting *reweighting);

/* Weights for lq_make_catalog, in the pool. */
const lq_series *lq_weights_at(const lq_reweighting *reweighting, double beta);

/* False if so few samples carry the weight that neither means nor errors can be trusted. */
bool lq_weights_overlap(const lq_series *weights);

/* The place of the peak of a parabola through three quantities, at beta - step, beta and
 * beta + step. */
const lq_quantity *lq_vertex(lq_pool *pool, const lq_quantity *const heights[3], double beta,
                             double step);

#endif
