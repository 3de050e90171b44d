#define LQ_BLOCKS_PER_SM (sizeof(real) == 8 ? 4 : 6)

#include "kernels/exponential.h"
#include "kernels/kick.h"
#include "kernels/staple.h"

/* With nu = mu ^ i, the links of a site work on the same two planes at the same time. */
LQ_INLINE algebra kicked_by_plaquettes(const lq_force_arguments *a, site x, int mu)
{
    matrix sum = multiple_of_unit(splat(0));
    LQ_ROLLED
    for (int i = 1; i < LQ_DIRECTIONS; i++)
        if ((mu ^ i) < a->directions)
            sum = add_staples(sum, a->links, x, mu, mu ^ i, mu, mu ^ i);
    return kicked(a->kick, mu, x, algebra_part(matrix_product(su3_load(a->links, mu, x), sum)));
}

LQ_INLINE void wilson_kick(const lq_force_arguments *a, site x, int mu)
{
    kicked_by_plaquettes(a, x, mu);
}
LQ_LINK_KERNEL(wilson_kick);

LQ_INLINE void wilson_stage(const lq_force_arguments *a, site x, int mu)
{
    if (mu >= a->directions)
        return;
    algebra z = kicked_by_plaquettes(a, x, mu);
    su3_store(a->moved, mu, x, exponential_times(z, su3_load(a->links, mu, x)));
}
LQ_LINK_KERNEL(wilson_stage);
