/* The gauge-fixing functional as a function of one g(x). */
#ifndef LQ_KERNELS_ORBIT_H
#define LQ_KERNELS_ORBIT_H

#include "kernels/gauge/fix.h"
#include "kernels/su3.h"

/* The matrix K for which g(x) K is the sum of the transformed links that leave x. */
LQ_INLINE matrix neighbour_sum(const lq_orbit_fields *orbit, site x)
{
    /* Its adjoint is what products of stored rows give most cheaply. */
    matrix sum = multiple_of_unit(splat(0));
    LQ_ROLLED
    for (int mu = 0; mu < orbit->directions; mu++) {
        site before = behind(x, mu);
        sum = matrix_sum(sum, su3_product(su3_load(orbit->g, 0, ahead(x, mu)),
                                          adjoint(su3_load(orbit->links, mu, x))));
        sum = matrix_sum(
            sum, su3_product(su3_load(orbit->g, 0, before), su3_load(orbit->links, mu, before)));
    }
    return adjoint(sum);
}

LQ_INLINE matrix transformed_leaving_links(const lq_orbit_fields *orbit, site x)
{
    matrix k = neighbour_sum(orbit, x);
    return matrix_product(su3_load(orbit->g, 0, x), k);
}

#endif
