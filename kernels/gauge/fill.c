#include "kernels/gauge/fill.h"

#include "kernels/random.h"
#include "kernels/su3.h"

LQ_INLINE void fill(const lq_fill_arguments *a, site x)
{
    for (int slot = 0; slot < a->slots; slot++) {
        matrix u = multiple_of_unit(splat(1));
        if (a->random) {
            random_stream stream = open_stream(a->key, 0, site_number(x), RANDOM_START, slot);
            FOR_COLOURS (j)
                draw_gaussian(&stream, &u.e[0][j], &u.e[1][j]);
            /* Twice, since once leaves nearly parallel rows less than orthogonal. */
            u = reunitarized(reunitarized(u));
        }
        su3_store(a->field, slot, x, u);
    }
}
LQ_KERNEL(fill);
