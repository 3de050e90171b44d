#include "kernels/gauge/smear.h"

#include "kernels/staple.h"

/* Both iterations converge at least quadratically, so the step after this one leaves rounding. */
#define NEARLY_THERE splat(sizeof(scalar) == sizeof(double) ? 1e-16 : 1e-8)
enum { MOST_ITERATIONS = 100 };

/* The unitary factor of the polar decomposition, by Newton's m = (m + m^-+) / 2. */
LQ_INLINE matrix unitary_factor(matrix m)
{
    m = matrix_scaled(m, inverse_root(overlap(m, m) / 3));
    LQ_ROLLED
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        cplx d = determinant(m), factor = scaled(d, splat(0.5) / squared_norm(d));
        matrix change;
        FOR_COLOURS (r)
            FOR_COLOURS (c)
                change.e[r][c] = add_product(scaled(m.e[r][c], splat(-0.5)), factor,
                                             conjugate(cofactor(m, r, c)));
        m = matrix_sum(m, change);
        if (!any(overlap(change, change) > NEARLY_THERE))
            break;
    }
    return m;
}

/* The principal cube root of a phase z. 2 + z has nearly a third of its angle, and never more. */
LQ_INLINE cplx cube_root(cplx z)
{
    cplx root_of_z = make_cplx(splat(1), splat(0));
    LQ_ROLLED
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        cplx rest = times(z, conjugate(times(root_of_z, times(root_of_z, root_of_z))));
        root_of_z = times(root_of_z, make_cplx(2 + rest.re, rest.im));
        root_of_z = scaled(root_of_z, inverse_root(squared_norm(root_of_z)));
        if (!any((rest.im * rest.im > NEARLY_THERE) | (rest.re < 0)))
            break;
    }
    return root_of_z;
}

/* Unlike Gram-Schmidt, this is gauge covariant. */
LQ_INLINE matrix projected(matrix m)
{
    m = unitary_factor(m);
    cplx phase = conjugate(cube_root(determinant(m)));
    FOR_COLOURS (i)
        FOR_COLOURS (j)
            m.e[i][j] = times(phase, m.e[i][j]);
    return reunitarized(m);
}

LQ_INLINE void smear_link(const lq_smear_arguments *a, site x)
{
    matrix sum = multiple_of_unit(splat(0));
    LQ_ROLLED
    for (int i = 0; i < a->planes; i++)
        sum = add_staples(sum, a->source, x, a->mu, a->plane[i].nu, a->plane[i].slot_along,
                          a->plane[i].slot_aside);
    sum = matrix_scaled(adjoint(sum), splat(a->alpha / (2 * a->planes)));
    sum = add_matrix_multiple(sum, splat(1 - a->alpha), su3_load(a->links, a->mu, x));
    su3_store(a->result, a->result_slot, x, projected(sum));
}
LQ_KERNEL(smear_link);
