#include "gauge/fix.h"

#include "core/log.h"
#include "kernels/gauge/fix.h"

#include <inttypes.h>
#include <math.h>

/* Rounding in single precision holds theta near 1e-12 / (2 - omega). */
static const double SINGLE_PRECISION_REACH = 1e-11;

/* Leaves room for the rounding of the transformed links. */
static const double MARGIN = 0.99;

/* The best omega follows the slowest mode, whose wavelength is the longest extent. */
static double default_omega(lq_extents extents, lq_gauge gauge)
{
    double longest = 0;
    for (int mu = 0; mu < lq_gauge_directions(gauge); mu++)
        longest = fmax(longest, extents.length[mu]);
    return 2 / (1 + 1.5 / longest);
}

/* Measuring theta costs about one iteration, so it is done less often as a run grows long. */
static uint64_t iterations_until_check(uint64_t done, uint64_t limit)
{
    uint64_t batch = done < 128 ? 8 : done < 1024 ? done / 16 : 64;
    return batch < limit - done ? batch : limit - done;
}

/* Improves g until theta is within the tolerance or the iterations are spent. */
static lq_error relax(const lq_su3_field *links, lq_su3_field *g, const lq_fix_settings *settings,
                      lq_fix_result *result)
{
    lq_fix_arguments arguments = {links->data, g->data, lq_gauge_directions(settings->gauge),
                                  settings->omega};
    for (;;) {
        LQ_TRY(lq_measure_gauge_condition(links, g, settings->gauge, &result->condition));
        uint64_t batch = iterations_until_check(result->iterations, settings->max_iterations);
        if (result->condition.worst_theta <= settings->tolerance || batch == 0)
            return NULL;
        lq_progress("iteration %" PRIu64 ", theta %.2e", result->iterations,
                    result->condition.worst_theta);
        for (; batch > 0; batch--, result->iterations++) {
            LQ_TRY(lq_run_relax_gauge(links->lattice, links->precision, LQ_EVEN, &arguments));
            LQ_TRY(lq_run_relax_gauge(links->lattice, links->precision, LQ_ODD, &arguments));
        }
    }
}

/* Finds g as far as single precision goes, at half the cost. */
static lq_error relax_roughly(const lq_su3_field *links, lq_su3_field *g, lq_fix_settings settings,
                              lq_fix_result *result)
{
    lq_su3_field rough_links = {0}, rough_g = {0};
    settings.tolerance = fmax(settings.tolerance, SINGLE_PRECISION_REACH / (2 - settings.omega));
    lq_error error = lq_su3_field_create(links->lattice, LQ_SINGLE, links->slots, &rough_links);
    error = error ? error : lq_su3_field_create(links->lattice, LQ_SINGLE, 1, &rough_g);
    error = error ? error : lq_su3_field_copy(&rough_links, links);
    error = error ? error : lq_su3_field_set_unit(&rough_g);
    error = error ? error : relax(&rough_links, &rough_g, &settings, result);
    error = error ? error : lq_su3_field_copy(g, &rough_g);
    result->single_iterations = result->iterations;
    lq_su3_field_free(&rough_g);
    lq_su3_field_free(&rough_links);
    return error;
}

static lq_error check_converged(const lq_fix_settings *settings, const lq_fix_result *result)
{
    if (result->condition.worst_theta <= settings->tolerance)
        return NULL;
    return lq_fail(LQ_UNCONVERGED,
                   "not converged after %" PRIu64 " iterations: theta is %.3g, "
                   "the tolerance %.3g",
                   result->iterations, result->condition.worst_theta, settings->tolerance);
}

static lq_error fix_with(lq_su3_field *links, lq_su3_field *g, const lq_fix_settings *settings,
                         lq_fix_result *result)
{
    lq_fix_settings aim = *settings;
    aim.tolerance *= MARGIN;
    if (isnan(aim.omega))
        aim.omega = default_omega(links->lattice->extents, aim.gauge);
    LQ_TRY(relax_roughly(links, g, aim, result));
    LQ_TRY(relax(links, g, &aim, result));
    LQ_TRY(check_converged(settings, result));

    lq_fix_arguments arguments = {.links = links->data, .transformation = g->data};
    LQ_TRY(lq_run_transform_links(links->lattice, links->precision, LQ_ALL_SITES, &arguments));
    LQ_TRY(lq_measure_gauge_condition(links, NULL, settings->gauge, &result->condition));
    return check_converged(settings, result);
}

lq_error lq_fix_gauge(lq_su3_field *links, const lq_fix_settings *settings, lq_fix_result *result)
{
    *result = (lq_fix_result){0};
    lq_su3_field g;
    lq_error error = lq_su3_field_create(links->lattice, links->precision, 1, &g);
    error = error ? error : fix_with(links, &g, settings, result);
    lq_su3_field_free(&g);
    return error;
}
