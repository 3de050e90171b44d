#include "kernels/gauge/loops.h"

#include "kernels/su3.h"

LQ_INLINE void plaquettes(const lq_loop_arguments *a, site x, real *sums)
{
    sums[0] = sums[1] = splat(0);
    LQ_ROLLED
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        matrix link = su3_load(a->links, mu, x);
        sums[1] += trace(link).re;
        LQ_ROLLED
        for (int nu = 0; nu < mu; nu++) {
            matrix one_way = su3_product(link, su3_load(a->links, nu, ahead(x, mu)));
            sums[0] += overlap(one_way, su3_product(su3_load(a->links, nu, x),
                                                    su3_load(a->links, mu, ahead(x, nu))));
        }
    }
}
LQ_SUM_KERNEL(plaquettes, 2);

LQ_INLINE void polyakov_loop(const lq_loop_arguments *a, site x, real *sums)
{
    matrix line = su3_load(a->links, LQ_TIME, x);
    for (uint32_t t = 1; t < x.lattice->extents.length[LQ_TIME]; t++) {
        x = ahead(x, LQ_TIME);
        line = su3_product(line, su3_load(a->links, LQ_TIME, x));
    }
    cplx loop = trace(line);
    sums[0] = loop.re;
    sums[1] = loop.im;
}
LQ_SUM_KERNEL(polyakov_loop, 2);
