#include "kernels/gauge/update.h"

#include "kernels/heatbath.h"
#include "kernels/staple.h"

/* Both reunitarise as they store: with a rebuilt third row, rounding errors would multiply. */

LQ_INLINE void heatbath(const lq_update_arguments *a, site x)
{
    matrix staples = staple_sum(a->links, x, a->mu), link = su3_load(a->links, a->mu, x);
    link = heated_link(link, staples, a->beta, a->key, a->update, x, a->mu);
    su3_store(a->links, a->mu, x, reunitarized(link));
}
LQ_KERNEL(heatbath);

LQ_INLINE void overrelax(const lq_update_arguments *a, site x)
{
    matrix staples = staple_sum(a->links, x, a->mu), link = su3_load(a->links, a->mu, x);
    su3_store(a->links, a->mu, x, reunitarized(reflected(link, staples)));
}
LQ_KERNEL(overrelax);
