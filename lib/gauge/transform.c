#include "gauge/transform.h"

#include "kernels/gauge/transform.h"

lq_error lq_transform_links(lq_su3_field *links, const lq_su3_field *g)
{
    lq_transform_arguments arguments = {.links = links->data, .g = g->data};
    return lq_run_transform_links(links->lattice, links->precision, LQ_ALL_SITES, &arguments);
}

lq_error lq_flip_centre(lq_su3_field *links, const int thirds[LQ_DIRECTIONS])
{
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        lq_transform_arguments arguments = {.links = links->data, .mu = mu, .thirds = thirds[mu]};
        if (thirds[mu])
            LQ_TRY(lq_run_flip_centre(links->lattice, links->precision, LQ_ALL_SITES, &arguments));
    }
    return NULL;
}
