#include "kernels/gauge/ghost.h"

#include "kernels/walk.h"
#include "kernels/waves.h"

LQ_INLINE void start_ghost(const lq_ghost_source *a, site x)
{
    real turns = splat(-0.25 * a->wave.quarters);
    LQ_UNROLL
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        uint32_t length = x.lattice->extents.length[mu];
        turns = turns + to_real(coordinate(x, mu) * a->wave.n[mu] % length) / splat(length);
    }
    real wave = phase_of_turns(turns).re;
    algebra source;
    FOR_GENERATORS (i)
        source.c[i] = i == a->wave.generator ? wave : splat(0);
    algebra_store(a->vectors, LQ_RESIDUAL, x, source);
    algebra_store(a->vectors, LQ_DIRECTION, x, algebra_zero());
    algebra_store(a->vectors, LQ_IMAGE, x, algebra_zero());
}
LQ_KERNEL(start_ghost);

LQ_INLINE void lower_residuals(const lq_ghost_arguments *a, site x)
{
    LQ_ROLLED
    for (int i = 0; i < LQ_GHOST_SOURCES; i++) {
        algebra r = algebra_zero();
        if (a->vectors[i]) {
            r = add_multiple(algebra_load(a->vectors[i], LQ_RESIDUAL, x), splat(-a->factors[i]),
                             algebra_load(a->vectors[i], LQ_IMAGE, x));
            algebra_store(a->vectors[i], LQ_RESIDUAL, x, r);
        }
        store_waves(a->waves, i, sizeof(float), x, r);
    }
}
LQ_KERNEL(lower_residuals);

LQ_INLINE void turn_directions(const lq_ghost_arguments *a, site x)
{
    LQ_ROLLED
    for (int i = 0; i < LQ_GHOST_SOURCES; i++)
        if (a->vectors[i])
            algebra_store(a->vectors[i], LQ_DIRECTION, x,
                          add_multiple(load_waves(a->waves, i, sizeof(float), x),
                                       splat(a->factors[i]),
                                       algebra_load(a->vectors[i], LQ_DIRECTION, x)));
}
LQ_KERNEL(turn_directions);

/* sum - the traceless Hermitian part of u h */
LQ_INLINE algebra less_hop(algebra sum, matrix u, algebra h)
{
    return add_multiple(sum, splat(-1), hermitian_part(matrix_product(u, algebra_matrix(h))));
}

/* M p(x) is the traceless Hermitian part of the sum of (U + U^+) p(x) / 2 - U p(y) over the links
 * U from x to its neighbours y. */
LQ_INLINE void faddeev_popov(const lq_ghost_arguments *a, site x, real *sums)
{
    algebra image[LQ_GHOST_SOURCES];
    matrix leaving = multiple_of_unit(splat(0));
    LQ_UNROLL
    for (int i = 0; i < LQ_GHOST_SOURCES; i++)
        image[i] = algebra_zero();
    LQ_ROLLED
    for (int side = 0; side < 2 * a->directions; side++) {
        step s = along(side / 2, side % 2);
        site y = after(x, s);
        matrix link = one_link(a->links, x, s);
        leaving = matrix_sum(leaving, link);
        LQ_UNROLL
        for (int i = 0; i < LQ_GHOST_SOURCES; i++)
            if (a->vectors[i])
                image[i] = less_hop(image[i], link, algebra_load(a->vectors[i], LQ_DIRECTION, y));
    }
    leaving = matrix_sum(leaving, adjoint(leaving));
    LQ_UNROLL
    for (int i = 0; i < LQ_GHOST_SOURCES; i++) {
        sums[2 * i] = sums[2 * i + 1] = splat(0);
        if (!a->vectors[i])
            continue;
        algebra p = algebra_load(a->vectors[i], LQ_DIRECTION, x);
        image[i] = less_hop(image[i], leaving, algebra_scaled(p, splat(-0.5)));
        sums[2 * i] = algebra_dot(p, image[i]);
        sums[2 * i + 1] = algebra_dot(p, algebra_load(a->vectors[i], LQ_RESIDUAL, x));
        algebra_store(a->vectors[i], LQ_IMAGE, x, image[i]);
    }
}
LQ_SUM_KERNEL(faddeev_popov, 2 * LQ_GHOST_SOURCES);
