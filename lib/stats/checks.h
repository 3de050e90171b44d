/* Tests of what an error assumes. On sound Gaussian series, each aims at one false alarm in 10000.
 */
#ifndef LQ_STATS_CHECKS_H
#define LQ_STATS_CHECKS_H

#include "stats/gamma.h"

/* Whether the chains' means scatter more than `within`, the analysis about those means, allows. */
bool lq_chains_disagree(const lq_timeline *timeline, const double *value, lq_gamma within);

/* How many rows to drop from the start of each chain, judged by its second half; 0 for none.
 * The values are overwritten. */
size_t lq_unthermalised_rows(const lq_timeline *timeline, double *value);

#endif
