#include "kernels/gauge/fix.h"

#include "kernels/subgroup.h"

/* The matrix K for which g(x) K is the sum of the transformed links that leave x. */
LQ_INLINE matrix neighbour_sum(const lq_fix_arguments *a, site x)
{
    /* Its adjoint is what products of stored rows give most cheaply. */
    matrix sum = multiple_of_unit(splat(0));
    LQ_ROLLED
    for (int mu = 0; mu < a->directions; mu++) {
        site before = behind(x, mu);
        sum = matrix_sum(sum, su3_product(su3_load(a->transformation, 0, ahead(x, mu)),
                                          adjoint(su3_load(a->links, mu, x))));
        sum = matrix_sum(sum, su3_product(su3_load(a->transformation, 0, before),
                                          su3_load(a->links, mu, before)));
    }
    return adjoint(sum);
}

LQ_INLINE void relax_gauge(const lq_fix_arguments *a, site x)
{
    matrix k = neighbour_sum(a, x), g = su3_load(a->transformation, 0, x);
    FOR_COLOURS (subgroup)
        g = rotated(g, overshoot(best_rotation(g, k, subgroup), splat(a->omega)), subgroup);
    su3_store(a->transformation, 0, x, reunitarized(g));
}
LQ_KERNEL(relax_gauge);

LQ_INLINE void gauge_condition(const lq_fix_arguments *a, site x, real *sums)
{
    matrix leaving = multiple_of_unit(splat(0));
    if (a->transformation) {
        leaving = matrix_product(su3_load(a->transformation, 0, x), neighbour_sum(a, x));
    } else {
        for (int mu = 0; mu < a->directions; mu++) {
            leaving = matrix_sum(leaving, su3_load(a->links, mu, x));
            leaving = matrix_sum(leaving, adjoint(su3_load(a->links, mu, behind(x, mu))));
        }
    }
    sums[0] = algebra_norm(leaving);
    sums[1] = trace(leaving).re;
}
LQ_SUM_KERNEL(gauge_condition, 2);

LQ_INLINE void transform_links(const lq_fix_arguments *a, site x)
{
    matrix g = su3_load(a->transformation, 0, x);
    LQ_ROLLED
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        matrix link = su3_product(g, su3_load(a->links, mu, x));
        link = su3_product(link, adjoint(su3_load(a->transformation, 0, ahead(x, mu))));
        su3_store(a->links, mu, x, reunitarized(link));
    }
}
LQ_KERNEL(transform_links);
