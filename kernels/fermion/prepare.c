#define LQ_BLOCKS_PER_SM 2

#include "kernels/fermion/prepare.h"

#include "kernels/fermion/blocks.h"
#include "kernels/fermion/hop.h"
#include "kernels/field_strength.h"

#define ROLLED_OVER_PAIR(i) LQ_ROLLED for (int(i) = 0; (i) < PAIR_SIZE; (i)++)

LQ_INLINE void gather_links(const lq_prepare_arguments *a, site x)
{
    dozens links = links_in(a->to, a->precision);
    real unit = splat(a->precision == LQ_HALF ? LQ_HALF_STEPS : 1), values[LQ_DOZEN];
    LQ_ROLLED
    for (int way = 0; way < LQ_LINK_DOZENS; way++) {
        su3_to_reals(matrix_scaled(one_link(a->from, x, along(way / 2, way % 2)), unit), values);
        store_dozen(links, way, x, values);
    }
}
LQ_KERNEL(gather_links);

/* A block is 1 + kappa c_sw sum_k sigma_k (B_k +- E_k), with B_x = F_yz and E_x = F_xt. F keeps its
 * trace, as in the codes that determined c_sw and the critical kappa. */
LQ_INLINE void make_clover(const lq_prepare_arguments *a, site x)
{
    matrix fields[3][2];
    LQ_ROLLED
    for (int plane = 0; plane < 6; plane++) {
        int k = plane / 2, electric = plane % 2;
        strength f =
            clover(a->from, x, electric ? k : (k + 1) % 3, electric ? LQ_TIME : (k + 2) % 3);
        matrix whole = matrix_sum(algebra_matrix(f.traceless), multiple_of_unit(f.trace / 3));
        fields[k][electric] = matrix_scaled(whole, splat(a->parameter / 4));
    }
    LQ_ROLLED
    for (int chirality = 0; chirality < 2; chirality++) {
        matrix g[3];
        FOR_COLOURS (k)
            g[k] = add_matrix_multiple(fields[k][0], splat(1 - 2 * chirality), fields[k][1]);
        block b;
        FOR_COLOURS (i)
            FOR_COLOURS (j) {
                cplx unit = make_cplx(splat(i == j), splat(0));
                set_block_entry(&b, 3 + i, j, plus(g[0].e[i][j], times_i(g[1].e[i][j])));
                if (i >= j) {
                    set_block_entry(&b, i, j, plus(unit, g[2].e[i][j]));
                    set_block_entry(&b, 3 + i, 3 + j, plus(unit, negated(g[2].e[i][j])));
                }
            }
        block_store(a->precision, a->to, chirality, x, &b);
    }
}
LQ_KERNEL(make_clover);

/* Gauss-Jordan elimination, which needs no pivots on a positive matrix. */
LQ_INLINE void invert_in_place(cplx m[PAIR_SIZE][PAIR_SIZE])
{
    ROLLED_OVER_PAIR (k) {
        real inverse = 1 / m[k][k].re;
        m[k][k] = make_cplx(splat(1), splat(0));
        FOR_PAIR (j)
            m[k][j] = scaled(m[k][j], inverse);
        ROLLED_OVER_PAIR (i) {
            if (i == k)
                continue;
            cplx factor = negated(m[i][k]);
            m[i][k] = make_cplx(splat(0), splat(0));
            FOR_PAIR (j)
                m[i][j] = add_product(m[i][j], factor, m[k][j]);
        }
    }
}

LQ_INLINE void invert_clover(const lq_prepare_arguments *a, site x)
{
    LQ_ROLLED
    for (int chirality = 0; chirality < 2; chirality++) {
        block b = block_load(LQ_DOUBLE, a->from, chirality, x);
        cplx m[PAIR_SIZE][PAIR_SIZE];
        ROLLED_OVER_PAIR (i)
            ROLLED_OVER_PAIR (j) {
                m[i][j] = make_cplx(splat(i == j ? a->parameter * a->parameter : 0), splat(0));
                ROLLED_OVER_PAIR (k)
                    m[i][j] = add_product(m[i][j], block_entry(&b, i, k), block_entry(&b, k, j));
            }
        invert_in_place(m);
        ROLLED_OVER_PAIR (i)
            for (int j = 0; j <= i; j++)
                set_block_entry(&b, i, j, m[i][j]);
        block_store(a->precision, a->to, chirality, x, &b);
    }
}
LQ_KERNEL(invert_clover);
