#include "gauge/update.h"

#include "gauge/colouring.h"
#include "kernels/gauge/star_update.h"
#include "kernels/gauge/update.h"

lq_error lq_heatbath_for(const lq_action *action, lq_extents extents, double beta,
                         lq_heatbath *heatbath)
{
    if (lq_is_wilson(action) && action->table.plaquette == 1) {
        *heatbath = (lq_heatbath){.beta = beta};
        return NULL;
    }
    *heatbath = (lq_heatbath){beta, .action = action};
    return lq_find_colourings(action, extents, heatbath->colourings);
}

static lq_error wilson_sweep(const lq_su3_field *links, bool heat, lq_update_arguments arguments)
{
    for (arguments.mu = 0; arguments.mu < LQ_DIRECTIONS; arguments.mu++)
        for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++)
            LQ_TRY((heat ? lq_run_heatbath : lq_run_overrelax)(links->lattice, links->precision,
                                                               parity, &arguments));
    return NULL;
}

static bool has_star_colours(lq_extents extents)
{
    const uint32_t *length = extents.length;
    return (length[0] | length[1] | length[2] | length[3]) % 4 == 0;
}

static lq_error overrelax_by_stars(const lq_su3_field *links)
{
    for (int colour = 0; colour < LQ_STAR_COLOURS; colour++)
        LQ_TRY(lq_run_overrelax_stars(links->lattice, links->precision, LQ_EVEN,
                                      &(lq_star_arguments){links->data, colour}));
    return NULL;
}

static lq_error sweep(const lq_heatbath *heatbath, const lq_su3_field *links, bool heat,
                      uint64_t key, uint64_t update)
{
    if (!heatbath->action && !heat && has_star_colours(links->lattice->extents))
        return overrelax_by_stars(links);
    if (!heatbath->action)
        return wilson_sweep(links, heat,
                            (lq_update_arguments){links->data, 0, heatbath->beta, key, update});
    lq_path_arguments a = {links->data,  heatbath->action->table,
                           .heat = heat, .beta = heatbath->beta,
                           .key = key,   .update = update};
    for (a.mu = 0; a.mu < LQ_DIRECTIONS; a.mu++) {
        a.colouring = heatbath->colourings[a.mu];
        for (a.colour = 0; a.colour < a.colouring.colours; a.colour++)
            LQ_TRY(lq_run_path_update(links->lattice, links->precision, LQ_ALL_SITES, &a));
    }
    return NULL;
}

lq_error lq_heatbath_sweep(const lq_heatbath *heatbath, lq_su3_field *links, uint64_t key,
                           uint64_t update)
{
    return sweep(heatbath, links, true, key, update);
}

lq_error lq_overrelaxation_sweep(const lq_heatbath *heatbath, lq_su3_field *links)
{
    return sweep(heatbath, links, false, 0, 0);
}

lq_error lq_update_links(const lq_heatbath *heatbath, lq_su3_field *links, uint64_t overrelaxations,
                         uint64_t key, uint64_t update)
{
    LQ_TRY(lq_heatbath_sweep(heatbath, links, key, update));
    for (uint64_t i = 0; i < overrelaxations; i++)
        LQ_TRY(lq_overrelaxation_sweep(heatbath, links));
    return NULL;
}
