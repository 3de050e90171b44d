#include "kernels/gauge/update.h"

#include "kernels/heatbath.h"
#include "kernels/staple.h"

/* Both reunitarise as they store: with a rebuilt third row, rounding errors would multiply. */

LQ_INLINE void heatbath(const lq_update_arguments *a, site x)
{
    matrix staples = staple_sum(a->links, x, a->mu), link = su3_load(a->links, a->mu, x);
    word number = site_number(x);
    FOR_COLOURS (subgroup)
        link =
            heated(link, staples, subgroup, splat(a->beta * (1.0 / 3)),
                   open_stream(a->key, a->update, number, RANDOM_HEATBATH, 3 * a->mu + subgroup));
    su3_store(a->links, a->mu, x, reunitarized(link));
}
LQ_KERNEL(heatbath);

LQ_INLINE void overrelax(const lq_update_arguments *a, site x)
{
    matrix staples = staple_sum(a->links, x, a->mu), link = su3_load(a->links, a->mu, x);
    su3_store(a->links, a->mu, x, reunitarized(reflected(link, staples)));
}
LQ_KERNEL(overrelax);
