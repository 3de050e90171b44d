#ifndef LQ_KERNELS_STAPLE_H
#define LQ_KERNELS_STAPLE_H

#include "kernels/su3.h"

/* Adds the two paths in the mu-nu plane that close a plaquette with the link (x, mu).
 * Their links in those two directions come from these slots. */
LQ_INLINE matrix add_staples(matrix sum, const void *links, site x, int mu, int nu, int slot_mu,
                             int slot_nu)
{
    site end = ahead(x, mu), below = behind(x, nu);
    matrix upper =
        su3_product(su3_load(links, slot_nu, end), adjoint(su3_load(links, slot_mu, ahead(x, nu))));
    sum = matrix_sum(sum, su3_product(upper, adjoint(su3_load(links, slot_nu, x))));
    matrix lower =
        su3_product(su3_load(links, slot_mu, below), su3_load(links, slot_nu, behind(end, nu)));
    return add_matrix_product(sum, adjoint(lower), su3_load(links, slot_nu, below));
}

LQ_INLINE matrix staple_sum(const void *links, site x, int mu)
{
    matrix sum = multiple_of_unit(splat(0));
    LQ_UNROLL
    for (int i = 1; i < LQ_DIRECTIONS; i++)
        sum =
            add_staples(sum, links, x, mu, (mu + i) % LQ_DIRECTIONS, mu, (mu + i) % LQ_DIRECTIONS);
    return sum;
}

#endif
