/* Products of links along paths. */
#ifndef LQ_KERNELS_WALK_H
#define LQ_KERNELS_WALK_H

#include "kernels/algebra.h"

typedef struct {
    int mu;
    bool back;
} step;

LQ_INLINE step along(int mu, bool back)
{
    step s = {mu, back};
    return s;
}

LQ_INLINE step reversed(step s)
{
    return along(s.mu, !s.back);
}

LQ_INLINE site after(site x, step s)
{
    return s.back ? behind(x, s.mu) : ahead(x, s.mu);
}

/* The site that holds the link of a step. */
LQ_INLINE site start_of_link(site x, step s)
{
    return s.back ? behind(x, s.mu) : x;
}

LQ_INLINE matrix one_link(const void *links, site x, step s)
{
    return s.back ? adjoint(su3_load(links, s.mu, behind(x, s.mu))) : su3_load(links, s.mu, x);
}

LQ_INLINE matrix two_links(const void *links, site x, step first, step second)
{
    return su3_product(one_link(links, x, first), one_link(links, after(x, first), second));
}

/* From x to its neighbour `across`, by a detour to the side. */
LQ_INLINE matrix detour(const void *links, site x, step side, step across)
{
    return su3_product(two_links(links, x, side, across),
                       one_link(links, after(after(x, side), across), reversed(side)));
}

#endif
