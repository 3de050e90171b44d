#include "kernels/gauge/transform.h"

#include "kernels/su3.h"

LQ_INLINE void transform_links(const lq_transform_arguments *a, site x)
{
    matrix g = su3_load(a->g, 0, x);
    LQ_ROLLED
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        matrix link = su3_product(g, su3_load(a->links, mu, x));
        link = su3_product(link, adjoint(su3_load(a->g, 0, ahead(x, mu))));
        su3_store(a->links, mu, x, reunitarized(link));
    }
}
LQ_KERNEL(transform_links);

LQ_INLINE void flip_centre(const lq_transform_arguments *a, site x)
{
    mask flipped = to_real(coordinate(x, a->mu)) < 1;
    cplx phase = phase_of_turns(choose(flipped, splat(a->thirds / 3.0), splat(0)));
    matrix link = su3_load(a->links, a->mu, x);
    FOR_COLOURS (i)
        FOR_COLOURS (j)
            link.e[i][j] = times(phase, link.e[i][j]);
    su3_store(a->links, a->mu, x, link);
}
LQ_KERNEL(flip_centre);
