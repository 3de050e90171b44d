#include "gauge/condition.h"

#include "kernels/gauge/fix.h"

#include <math.h>

const char *const lq_gauge_names[] = {"landau", "coulomb", NULL};

int lq_gauge_directions(lq_gauge gauge)
{
    return gauge == LQ_LANDAU ? 4 : 3;
}

lq_gauge_condition lq_condition_of_slices(const lq_lattice *lattice, lq_gauge gauge, uint32_t first,
                                          uint32_t end)
{
    double volume = (double)(end - first) * lattice->stride[LQ_TIME];
    double theta = lq_sum_over_slices(lattice, LQ_SUM_DELTA, first, end) / (3 * volume);
    double trace = lq_sum_over_slices(lattice, LQ_SUM_TRACE, first, end) / (3 * volume);
    return (lq_gauge_condition){trace / (2 * lq_gauge_directions(gauge)), theta, theta, NAN};
}

lq_error lq_condition_from_sums(const lq_lattice *lattice, lq_gauge gauge,
                                lq_gauge_condition *condition)
{
    uint32_t slices = lattice->extents.length[LQ_TIME];
    *condition = lq_condition_of_slices(lattice, gauge, 0, slices);
    for (uint32_t t = 0; gauge == LQ_COULOMB && t < slices; t++)
        condition->worst_theta =
            fmax(condition->worst_theta, lq_condition_of_slices(lattice, gauge, t, t + 1).theta);
    return isfinite(condition->theta) ? NULL : lq_fail(LQ_FAILURE, "the links are not finite");
}

lq_error lq_measure_gauge_condition(const lq_su3_field *links, const lq_su3_field *g,
                                    lq_gauge gauge, lq_gauge_condition *condition)
{
    lq_orbit_fields orbit = {links->data, g ? g->data : NULL, lq_gauge_directions(gauge)};
    LQ_TRY(lq_run_gauge_condition(links->lattice, links->precision, LQ_ALL_SITES, &orbit));
    LQ_TRY(lq_condition_from_sums(links->lattice, gauge, condition));
    condition->local_theta = lq_lattice_maximum(links->lattice, LQ_LARGEST_DELTA) / 3;
    return NULL;
}
