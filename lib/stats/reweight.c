#include "stats/reweight.h"

#include "core/text.h"
#include "stats/names.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_wilson_action(const char *ensemble)
{
    char *action = lq_text_of_key(ensemble, "action");
    bool wilson = action && strcmp(action, "wilson") == 0;
    free(action);
    return wilson;
}

lq_error lq_prepare_reweighting(const lq_catalog *plain, lq_reweighting *reweighting)
{
    const lq_ensemble *ensemble = plain->pool->ensemble;
    double extents[4], beta = lq_number_of_key(ensemble->name, "beta");
    if (!has_wilson_action(ensemble->name) || isnan(beta) ||
        !lq_extents_of(ensemble->name, extents))
        return lq_fail(LQ_USAGE, "it needs an ensemble such as action=wilson,beta=5.7,L=8x8x8x4");
    const lq_curve *curve = lq_curve_named(plain, "plaquette");
    if (!curve || !curve->points[0].series || curve->points[0].series->count < 2)
        return lq_fail(LQ_USAGE, "it needs the plaquette of each field, before any smearing");
    const lq_series *plaquette = curve->points[0].series;
    double count = 6 * extents[0] * extents[1] * extents[2] * extents[3];
    double spread = count * gsl_stats_sd(plaquette->value, 1, plaquette->count);
    *reweighting = (lq_reweighting){plain->pool, plaquette, beta, count, 1 / fmax(spread, 1)};
    return NULL;
}

const lq_series *lq_weights_at(const lq_reweighting *reweighting, double beta)
{
    const lq_series *plaquette = reweighting->plaquette;
    lq_series *weights = lq_pool_new(reweighting->pool, sizeof *weights);
    *weights = *plaquette;
    weights->value = lq_pool_new(reweighting->pool, plaquette->count * sizeof *weights->value);
    double rate = (beta - reweighting->beta) * reweighting->plaquette_count;
    double heaviest =
        (rate > 0 ? gsl_stats_max : gsl_stats_min)(plaquette->value, 1, plaquette->count);
    for (size_t i = 0; i < plaquette->count; i++)
        weights->value[i] = exp(rate * (plaquette->value[i] - heaviest));
    return weights;
}

bool lq_weights_overlap(const lq_series *weights)
{
    double sum = 0, squares = 0, rows = (double)weights->count;
    for (size_t i = 0; i < weights->count; i++) {
        sum += weights->value[i];
        squares += weights->value[i] * weights->value[i];
    }
    /* A tenth of a typical run, but no more than 1000 rows of a long one, or 10 of a short one. */
    return sum * sum / squares >= fmax(fmin(rows / 10, 1000), fmin(rows / 2, 10));
}

typedef struct {
    double middle, step;
} stencil;

static double vertex(const void *context, const double *height, double *slope)
{
    const stencil *s = context;
    double rise = (height[2] - height[0]) / 2, bend = 2 * height[1] - height[0] - height[2];
    double steps = rise / bend, unit = s->step / bend;
    slope[0] = unit * (steps - 0.5);
    slope[1] = unit * -2 * steps;
    slope[2] = unit * (steps + 0.5);
    return bend > 0 ? s->middle + s->step * steps : NAN;
}

const lq_quantity *lq_vertex(lq_pool *pool, const lq_quantity *const heights[3], double beta,
                             double step)
{
    stencil *s = lq_pool_new(pool, sizeof *s);
    *s = (stencil){beta, step};
    return lq_apply(pool, vertex, s, heights, 3);
}
