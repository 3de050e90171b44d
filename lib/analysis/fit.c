#include "analysis/fit.h"

#include "analysis/fit_report.h"
#include "core/memory.h"
#include "core/text.h"
#include "stats/lookup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SOMMER_FORCE 1.65

lq_error lq_parse_fit_plan(lq_fit_plan *plan)
{
    if (!plan->model_text)
        return lq_fail(LQ_USAGE, "--model is required");
    if (plan->options.uncorrelated && plan->options.svd_cut > 0)
        return lq_fail(LQ_USAGE, "--svd-cut is for correlated fits");
    LQ_TRY(lq_error_at(lq_parse_model(plan->model_text, &plan->model), "--model"));
    for (const char *const *name = plan->model.names; *name; name++)
        if (lq_find_name(lq_fit_figure_names, *name) >= 0)
            return lq_fail(LQ_USAGE, "--model: a parameter may not be called %s", *name);
    if (plan->start)
        LQ_TRY(lq_error_at(lq_parse_start(plan->start, &plan->model), "--start"));
    return lq_parse_range(plan->range_text, &plan->range);
}

/* The r at which r^2 dV/dr is 1.65, from alpha and sigma. */
static double sommer_scale(const void *context, const double *input, double *slope)
{
    (void)context;
    double r0 = input[1] > 0 ? sqrt((SOMMER_FORCE - input[0]) / input[1]) : NAN;
    slope[0] = -1 / (2 * r0 * input[1]);
    slope[1] = -r0 / (2 * input[1]);
    return r0;
}

static void count_last_point(const lq_fit_plan *plan, lq_fit_outcome *out, double x)
{
    if (lq_in_range(plan->range, x) && out->count++ == 0)
        out->first = out->points.count - 1;
}

static void add_parameter(lq_fit_outcome *out, const char *name, const lq_quantity *quantity)
{
    if (!out->quoted) {
        lq_add_result(&out->parameters, name, NAN, quantity);
        return;
    }
    lq_estimate estimate = {.value = quantity->value, .error = lq_given_error(quantity)};
    estimate.doubt[LQ_DOUBT_NO_VALUE] = isnan(estimate.value);
    lq_add_estimate(&out->parameters, name, NAN, estimate);
}

static void add_parameters(const lq_fit_plan *plan, lq_pool *pool, lq_fit_outcome *out)
{
    for (size_t j = 0; j < plan->model.count; j++)
        add_parameter(out, plan->model.names[j], out->fit.parameters[j]);
    if (strcmp(plan->model_text, "cornell") == 0)
        add_parameter(out, "r0", lq_apply(pool, sommer_scale, NULL, out->fit.parameters + 1, 2));
}

static lq_error find_period(lq_fit_plan *plan, lq_fit_outcome *out)
{
    if (!plan->model.has_period)
        return NULL;
    LQ_TRY(lq_period_of(out->points.ensemble, out->points.recipe->period, &out->period));
    plan->model.period = out->period;
    return out->period > 0 ? NULL
                           : lq_fail(LQ_USAGE, "the model needs a period; --model exp has none");
}

static lq_error fit_curve(lq_fit_plan *plan, lq_pool *pool, const lq_curve *curve,
                          lq_fit_outcome *out)
{
    lq_estimate *estimates = lq_pool_new(pool, curve->count * sizeof *estimates);
    for (size_t i = 0; i < curve->count; i++) {
        double x = curve->points[i].x;
        lq_add_result(&out->points, curve->name, x, curve->points[i].quantity);
        estimates[i] = out->points.rows[i].estimate;
        count_last_point(plan, out, x);
    }
    LQ_TRY(lq_fit_points(pool, &plan->model, curve->points + out->first, estimates + out->first,
                         out->count, plan->options, &out->fit));
    add_parameters(plan, pool, out);
    return NULL;
}

static lq_error fit_catalog(lq_fit_plan *plan, const lq_catalog *catalog, lq_fit_outcome *out)
{
    const char *typed = plan->observable ? plan->observable : "";
    lq_curve curve;
    LQ_TRY(plan->x_name ? lq_gather_along(catalog, typed, plan->x_name, &curve)
                        : lq_find_curve(catalog, typed, &curve));
    out->x_name = plan->x_name;
    if (!lq_has_x(&curve))
        return lq_fail(
            LQ_USAGE,
            "%s has no x to fit against; to fit it across ensembles, put lq-stat before lq-fit",
            curve.name);
    LQ_TRY(find_period(plan, out));
    return lq_error_at(fit_curve(plan, catalog->pool, &curve, out), "%s", curve.name);
}

static lq_error fit_ensemble(lq_fit_plan *plan, lq_fit_outcome *out)
{
    lq_pool pool = {.ensemble = out->points.ensemble};
    lq_catalog catalog;
    lq_error error = lq_follow_recipe(out->points.recipe, &pool, NULL, &catalog);
    error = error ? error : fit_catalog(plan, &catalog, out);
    lq_clear_catalog(&catalog);
    lq_pool_release(&pool, 0);
    return lq_error_in(out->points.recipe, out->points.ensemble, error);
}

static lq_error fit_data(lq_fit_plan *plan, const lq_points *points, lq_fit_outcome *out)
{
    LQ_TRY(find_period(plan, out));
    out->x_name = points->x_name;
    for (const lq_datum *d = points->data; d < points->data + points->count; d++) {
        lq_add_estimate(&out->points, points->name, d->x,
                        (lq_estimate){.value = d->value, .error = d->error});
        count_last_point(plan, out, d->x);
    }
    lq_pool pool = {0};
    lq_error error =
        lq_fit_data(&pool, &plan->model, points->data + out->first, out->count, &out->fit);
    if (!error)
        add_parameters(plan, &pool, out);
    lq_pool_release(&pool, 0);
    return lq_error_at(error, "%s", points->name);
}

static lq_error fit_quotes(lq_fit_plan *plan, lq_fit_outcome *out)
{
    const char *option =
        plan->options.svd_cut > 0 ? "--svd-cut" : lq_option_for_measurements(out->points.recipe);
    if (option)
        return lq_fail(LQ_USAGE, "%s needs measurements, not results with errors", option);
    lq_points points;
    lq_error error = lq_choose_points(&plan->quotes, plan->observable, plan->x_name, &points);
    error = error ? error : fit_data(plan, &points, out);
    free(points.name);
    free(points.data);
    return error;
}

lq_error lq_write_fits(const lq_recipe *recipe, lq_fit_plan *plan, const lq_command *command,
                       lq_table *table)
{
    static const lq_ensemble several = {0};
    bool quoted = plan->quotes.count > 0;
    size_t count = quoted ? 1 : recipe->data.count;
    lq_fit_outcome *outcomes = lq_new(count * sizeof *outcomes);
    lq_error error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        lq_results none = {.recipe = recipe,
                           .ensemble = quoted ? &several : &recipe->data.ensembles[i]};
        outcomes[i] = (lq_fit_outcome){.points = none, .parameters = none, .quoted = quoted};
        error = (quoted ? fit_quotes : fit_ensemble)(plan, &outcomes[i]);
    }
    error = error ? error : lq_report_fits(outcomes, count, plan->model.text, command, table);
    for (size_t i = 0; i < count; i++) {
        lq_clear_results(&outcomes[i].points);
        lq_clear_results(&outcomes[i].parameters);
    }
    free(outcomes);
    return error;
}
