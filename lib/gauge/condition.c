#include "gauge/condition.h"

#include "kernels/gauge/fix.h"

#include <math.h>

const char *const lq_gauge_names[] = {"landau", "coulomb", NULL};

int lq_gauge_directions(lq_gauge gauge)
{
    return gauge == LQ_LANDAU ? 4 : 3;
}

lq_error lq_measure_gauge_condition(const lq_su3_field *links, const lq_su3_field *transformation,
                                    lq_gauge gauge, lq_gauge_condition *condition)
{
    const lq_lattice *lattice = links->lattice;
    lq_fix_arguments arguments = {.links = links->data,
                                  .transformation = transformation ? transformation->data : NULL,
                                  .directions = lq_gauge_directions(gauge)};
    LQ_TRY(lq_run_gauge_condition(lattice, links->precision, LQ_ALL_SITES, &arguments));

    uint32_t slices = lattice->extents.length[LQ_TIME];
    double sums[2], volume = (double)lq_volume(lattice->extents);
    lq_lattice_total(lattice, 2, 0, slices, sums);
    condition->theta = condition->worst_theta = sums[0] / (3 * volume);
    condition->functional = sums[1] / (3 * 2 * arguments.directions * volume);
    if (!isfinite(condition->theta))
        return lq_fail(LQ_FAILURE, "the links are not finite");
    for (uint32_t t = 0; gauge == LQ_COULOMB && t < slices; t++) {
        lq_lattice_total(lattice, 2, t, t + 1, sums);
        condition->worst_theta = fmax(condition->worst_theta, sums[0] * slices / (3 * volume));
    }
    return NULL;
}
