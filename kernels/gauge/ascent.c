#include "kernels/gauge/ascent.h"

#include "kernels/orbit.h"
#include "kernels/waves.h"

LQ_INLINE void gauge_gradient(const lq_ascent_arguments *a, site x, real *sums)
{
    matrix leaving = transformed_leaving_links(&a->orbit, x);
    algebra delta = algebra_part(leaving);
    sums[LQ_SUM_DELTA] = algebra_dot(delta, delta);
    sums[LQ_SUM_TRACE] = trace(leaving).re;
    sums[LQ_SUM_DELTA_Z] = algebra_dot(delta, algebra_load(a->vectors, LQ_PRECONDITIONED, x));
    sums[LQ_SUM_DELTA_S] = algebra_dot(delta, algebra_load(a->vectors, LQ_SEARCH, x));
    store_waves(a->waves, 0, sizeof(float), x, delta);
}
LQ_SUM_KERNEL(gauge_gradient, 4);

/* exp(-i h) g to second order, which is all that a line search sees. */
LQ_INLINE matrix turned(matrix g, algebra h)
{
    matrix exponent = algebra_matrix(h), halved;
    FOR_COLOURS (i)
        FOR_COLOURS (j) {
            exponent.e[i][j] = make_cplx(exponent.e[i][j].im, -exponent.e[i][j].re);
            halved.e[i][j] = scaled(exponent.e[i][j], splat(0.5));
        }
    return reunitarized(add_matrix_product(g, exponent, add_matrix_product(g, halved, g)));
}

LQ_INLINE void ascend_gauge(const lq_ascent_arguments *a, site x)
{
    real keep = splat(0), take = keep, back = keep, beta = keep, step = keep;
    word t = coordinate(x, LQ_TIME);
    for (int lane = 0; lane < LQ_LANES; lane++) {
        const lq_ascent_step *own = &a->steps[word_lane(t, lane)];
        set_lane(&keep, lane, (scalar)own->keep);
        set_lane(&take, lane, (scalar)own->take);
        set_lane(&back, lane, (scalar)own->back);
        set_lane(&beta, lane, (scalar)own->beta);
        set_lane(&step, lane, (scalar)own->step);
    }
    algebra z = algebra_scaled(algebra_load(a->vectors, LQ_PRECONDITIONED, x), keep);
    z = add_multiple(z, take, load_waves(a->waves, 0, sizeof(float), x));
    algebra old = algebra_load(a->vectors, LQ_SEARCH, x), s = add_multiple(z, beta, old);
    matrix g = turned(su3_load(a->orbit.g, 0, x), add_multiple(algebra_scaled(old, back), step, s));
    algebra_store(a->vectors, LQ_PRECONDITIONED, x, z);
    algebra_store(a->vectors, LQ_SEARCH, x, s);
    su3_store(a->orbit.g, 0, x, g);
}
LQ_KERNEL(ascend_gauge);
