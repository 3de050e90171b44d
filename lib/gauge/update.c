#include "gauge/update.h"

#include "kernels/gauge/update.h"

typedef lq_error link_update(const lq_lattice *, lq_precision, lq_sites,
                             const lq_update_arguments *);

static lq_error sweep(link_update *run, lq_su3_field *links, lq_update_arguments arguments)
{
    arguments.links = links->data;
    for (arguments.mu = 0; arguments.mu < LQ_DIRECTIONS; arguments.mu++) {
        LQ_TRY(run(links->lattice, links->precision, LQ_EVEN, &arguments));
        LQ_TRY(run(links->lattice, links->precision, LQ_ODD, &arguments));
    }
    return NULL;
}

lq_error lq_heatbath_sweep(lq_su3_field *links, double beta, uint64_t key, uint64_t update)
{
    return sweep(lq_run_heatbath, links,
                 (lq_update_arguments){.beta = beta, .key = key, .update = update});
}

lq_error lq_overrelaxation_sweep(lq_su3_field *links)
{
    return sweep(lq_run_overrelax, links, (lq_update_arguments){0});
}

lq_error lq_update(lq_su3_field *links, double beta, uint64_t overrelaxations, uint64_t key,
                   uint64_t update)
{
    LQ_TRY(lq_heatbath_sweep(links, beta, key, update));
    for (uint64_t i = 0; i < overrelaxations; i++)
        LQ_TRY(lq_overrelaxation_sweep(links));
    return NULL;
}
