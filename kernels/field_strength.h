/* The field strength, from the four plaquettes round a site. */
#ifndef LQ_KERNELS_FIELD_STRENGTH_H
#define LQ_KERNELS_FIELD_STRENGTH_H

#include "kernels/walk.h"

/* The Hermitian matrix (Q - Q^+) / 2i, where Q is the sum of the four. That is 4 F_mu,nu. */
typedef struct {
    algebra traceless;
    real trace;
} strength;

LQ_INLINE strength clover(const void *links, site x, int mu, int nu)
{
    strength sum = {algebra_zero(), splat(0)};
    step first = along(mu, false), second = along(nu, false);
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
        matrix leaf = matrix_product(two_links(links, x, first, second),
                                     adjoint(two_links(links, x, second, first)));
        sum.traceless = add_multiple(sum.traceless, splat(1), algebra_part(leaf));
        sum.trace = sum.trace + trace(leaf).im;
        step next = reversed(first);
        first = second;
        second = next;
    }
    return sum;
}

#endif
