#define LQ_BLOCKS_PER_SM (sizeof(real) == 8 ? 2 : 4)

#include "kernels/gauge/clover.h"

#include "kernels/field_strength.h"

LQ_INLINE void clover_sums(const lq_loop_arguments *a, site x, real *sums)
{
    sums[0] = sums[1] = splat(0);
    algebra before = algebra_zero();
    LQ_ROLLED
    for (int plane = 0; plane < 6; plane++) {
        int k = plane / 2;
        algebra c =
            clover(a->links, x, plane % 2 ? k : (k + 1) % 3, plane % 2 ? LQ_TIME : (k + 2) % 3)
                .traceless;
        sums[0] += algebra_dot(c, c);
        if (plane % 2)
            sums[1] += algebra_dot(c, before);
        before = c;
    }
}
LQ_SUM_KERNEL(clover_sums, 2);
