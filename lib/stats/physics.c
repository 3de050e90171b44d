#include "stats/physics.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/lookup.h"
#include "stats/names.h"

#include <float.h>
#include <gsl/gsl_roots.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FLOW_REFERENCE 0.3

enum { STENCIL = 6, MOST_STEPS = 200 };

typedef struct {
    double (*function)(const void *context, double x);
    const void *context;
    double target;
} equation;

static double excess(double x, void *argument)
{
    const equation *e = argument;
    return e->function(e->context, x) - e->target;
}

/* Where the function rises through its target, to the last digits. That may be at either end. */
static double solve(equation e, double low, double high)
{
    double at_low = excess(low, &e), at_high = excess(high, &e);
    if (!isfinite(at_low + at_high))
        return NAN;
    if (at_low >= 0 || at_high <= 0)
        return at_low >= 0 ? low : high;
    gsl_root_fsolver *solver = lq_allocated(gsl_root_fsolver_alloc(gsl_root_fsolver_brent));
    gsl_function function = {excess, &e};
    gsl_root_fsolver_set(solver, &function, low, high);
    for (int step = 0; step < MOST_STEPS && high - low > 4 * DBL_EPSILON * fabs(high); step++) {
        gsl_root_fsolver_iterate(solver);
        low = gsl_root_fsolver_x_lower(solver);
        high = gsl_root_fsolver_x_upper(solver);
    }
    double root = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return root;
}

/* log(a / b) + log(c / d) + ... for as many inputs as the context says. */
static double log_of_ratios(const void *count, const double *input, double *slope)
{
    double sum = 0;
    for (int i = 0; i < *(const int *)count; i += 2) {
        sum += log(input[i] / input[i + 1]);
        slope[i] = 1 / input[i];
        slope[i + 1] = -1 / input[i + 1];
    }
    return sum;
}

static const int one_ratio = 2, two_ratios = 4;

/* How far two time slices lie from the middle of the period. */
typedef struct {
    double far, near;
} distances;

static double log_cosh(double a)
{
    return a < 1 ? log1p(2 * pow(sinh(a / 2), 2)) : a + log1p(exp(-2 * a)) - M_LN2;
}

static double log_cosh_ratio(const void *context, double mass)
{
    const distances *d = context;
    return log_cosh(mass * d->far) - log_cosh(mass * d->near);
}

/* The first input is the slice that lies farther from the middle. */
static double cosh_mass(const void *context, const double *input, double *slope)
{
    const distances *d = context;
    double fall = log_of_ratios(&one_ratio, input, slope);
    if (!(fall > 0))
        return NAN;
    double mass =
        solve((equation){log_cosh_ratio, d, fall}, 0, (fall + M_LN2) / (d->far - d->near));
    double rate = d->far * tanh(mass * d->far) - d->near * tanh(mass * d->near);
    slope[0] /= rate;
    slope[1] /= rate;
    return mass;
}

/* NULL if the two slices mirror each other. */
static const lq_quantity *mass_between(lq_pool *pool, const lq_point *now, const lq_point *next,
                                       double period)
{
    const lq_quantity *pair[] = {now->quantity, next->quantity, now->quantity};
    if (period == 0)
        return lq_apply(pool, log_of_ratios, &one_ratio, pair, 2);
    double a = fabs(now->x - period / 2), b = fabs(next->x - period / 2);
    distances *d = lq_pool_new(pool, sizeof *d);
    *d = (distances){fmax(a, b), fmin(a, b)};
    return a == b ? NULL : lq_apply(pool, cosh_mass, d, pair + (a < b), 2);
}

static const char *make_name(lq_pool *pool, const char *base, char *first, const char *like,
                             const char *without)
{
    char *pairs = lq_pairs_of(like, without), *name = lq_join_name(base, first ? first : "", pairs);
    free(pairs);
    free(first);
    return lq_pool_adopt(pool, name);
}

lq_error lq_add_effective_mass(lq_catalog *catalog, const char *typed, double period)
{
    lq_pool *pool = catalog->pool;
    lq_curve curve;
    LQ_TRY(lq_find_curve(catalog, typed, &curve));
    LQ_TRY(lq_period_of(pool->ensemble, period, &period));
    const char *name = lq_pool_adopt(pool, lq_name_derived_from("effective_mass", curve.name));
    if (lq_curve_named(catalog, name))
        return NULL;
    if (period > 0 && curve.points[curve.count - 1].x > period)
        return lq_fail(LQ_USAGE, "%s goes on past the period, %g", curve.name, period);
    for (const lq_point *now = curve.points; now < curve.points + curve.count; now++) {
        const lq_point *next = lq_point_at(&curve, now->x + 1);
        const lq_quantity *mass = next ? mass_between(pool, now, next, period) : NULL;
        if (mass)
            lq_add_point(catalog, name, now->x, mass);
    }
    if (!lq_curve_named(catalog, name))
        return lq_fail(LQ_USAGE, "%s has no two values at x and x + 1", curve.name);
    return NULL;
}

/* t^2 E as the polynomial through a few flow times. */
typedef struct {
    const double *time, *value;
    size_t count;
    bool logarithmic_slope; /* t d/dt of it, which defines w0 */
} flow_curve;

/* What the value at `node` adds to the curve at t, and the derivative of that by t. */
static double share_of_node(const flow_curve *f, size_t node, double t, double *derivative)
{
    double basis = 1, first = 0, second = 0;
    for (size_t i = 0; i < f->count; i++) {
        if (i == node)
            continue;
        double rate = 1 / (f->time[node] - f->time[i]), factor = (t - f->time[i]) * rate;
        second = second * factor + 2 * first * rate;
        first = first * factor + basis * rate;
        basis *= factor;
    }
    *derivative = f->logarithmic_slope ? first + t * second : first;
    return f->logarithmic_slope ? t * first : basis;
}

static double flow_at(const void *context, double t)
{
    const flow_curve *f = context;
    double sum = 0, unused;
    for (size_t i = 0; i < f->count; i++)
        sum += f->value[i] * share_of_node(f, i, t, &unused);
    return sum;
}

/* t0 or w0 from the crossing between the two times. */
static double scale_between(const flow_curve *f, double early, double late, double *slope)
{
    double t = solve((equation){flow_at, f, FLOW_REFERENCE}, early, late), rate = 0;
    for (size_t i = 0; i < f->count; i++) {
        double derivative;
        slope[i] = share_of_node(f, i, t, &derivative);
        rate += f->value[i] * derivative;
    }
    for (size_t i = 0; i < f->count; i++)
        slope[i] /= f->logarithmic_slope ? -rate * 2 * sqrt(t) : -rate;
    return f->logarithmic_slope ? sqrt(t) : t;
}

static double flow_scale(const void *context, const double *input, double *slope)
{
    const flow_curve *whole = context;
    size_t count = whole->count < STENCIL ? whole->count : STENCIL;
    memset(slope, 0, whole->count * sizeof *slope);
    for (size_t late = 1; late < whole->count; late++) {
        size_t first = late < STENCIL / 2 ? 0 : late - STENCIL / 2;
        first = first + count > whole->count ? whole->count - count : first;
        flow_curve part = {whole->time + first, input + first, count, whole->logarithmic_slope};
        if (late == 1 && flow_at(&part, whole->time[0]) > FLOW_REFERENCE)
            break;
        if (flow_at(&part, whole->time[late]) >= FLOW_REFERENCE)
            return scale_between(&part, whole->time[late - 1], whole->time[late], slope + first);
    }
    return NAN;
}

static void add_scales_of(lq_catalog *catalog, lq_curve curve)
{
    lq_pool *pool = catalog->pool;
    double *times = lq_pool_new(pool, curve.count * sizeof *times);
    const lq_quantity **inputs = lq_pool_new(pool, curve.count * sizeof(lq_quantity *));
    for (size_t i = 0; i < curve.count; i++) {
        times[i] = curve.points[i].x;
        inputs[i] = curve.points[i].quantity;
    }
    for (int is_w0 = 0; is_w0 < 2; is_w0++) {
        flow_curve *f = lq_pool_new(pool, sizeof *f);
        *f = (flow_curve){times, NULL, curve.count, is_w0};
        lq_add_point(catalog, make_name(pool, is_w0 ? "w0" : "t0", NULL, curve.name, NULL), NAN,
                     lq_apply(pool, flow_scale, f, inputs, curve.count));
    }
}

static lq_error add_from_each(lq_catalog *catalog, const char *base,
                              void (*add)(lq_catalog *, lq_curve), const char *need)
{
    size_t before = catalog->count;
    for (size_t i = 0; i < catalog->measured; i++)
        if (lq_has_base(catalog->curves[i].name, base) && lq_has_x(&catalog->curves[i]))
            add(catalog, catalog->curves[i]);
    return catalog->count > before ? NULL : lq_fail(LQ_USAGE, "it needs %s", need);
}

lq_error lq_add_flow_scales(lq_catalog *catalog)
{
    return add_from_each(catalog, "flow_t2e", add_scales_of, "flow_t2e, from lq-measure -m flow");
}

/* The loops that are one step narrower and otherwise alike, or NULL. */
static const lq_curve *narrower_loops(const lq_catalog *catalog, const char *name)
{
    const char *kind = make_name(catalog->pool, "wilson_loop", NULL, name, "r");
    for (const lq_curve *c = catalog->curves; c < catalog->curves + catalog->measured; c++)
        if (lq_has_base(c->name, "wilson_loop") &&
            lq_number_of_key(c->name, "r") == lq_number_of_key(name, "r") - 1 &&
            strcmp(make_name(catalog->pool, "wilson_loop", NULL, c->name, "r"), kind) == 0)
            return c;
    return NULL;
}

static void add_creutz_ratios_of(lq_catalog *catalog, lq_curve wide)
{
    const lq_curve *found = narrower_loops(catalog, wide.name);
    if (!found)
        return;
    lq_curve narrow = *found;
    const char *name = make_name(catalog->pool, "creutz", NULL, wide.name, NULL);
    for (const lq_point *loop = wide.points; loop < wide.points + wide.count; loop++) {
        const lq_point *shorter = lq_point_at(&wide, loop->x - 1);
        const lq_point *narrower = lq_point_at(&narrow, loop->x);
        const lq_point *both = lq_point_at(&narrow, loop->x - 1);
        if (!shorter || !narrower || !both)
            continue;
        const lq_quantity *loops[] = {shorter->quantity, loop->quantity, narrower->quantity,
                                      both->quantity};
        lq_add_point(catalog, name, loop->x,
                     lq_apply(catalog->pool, log_of_ratios, &two_ratios, loops, 4));
    }
}

lq_error lq_add_creutz_ratios(lq_catalog *catalog)
{
    return add_from_each(catalog, "wilson_loop", add_creutz_ratios_of,
                         "wilson_loop[r=R] at adjacent r and t, from lq-measure -m wilson_loop");
}

static void add_potential_of(lq_catalog *catalog, lq_curve loops)
{
    double r = lq_number_of_key(loops.name, "r");
    for (const lq_point *loop = loops.points; loop < loops.points + loops.count; loop++) {
        const lq_point *longer = lq_point_at(&loops, loop->x + 1);
        if (!longer || isnan(r))
            continue;
        const char *name =
            make_name(catalog->pool, "potential", lq_format("t=%g", loop->x), loops.name, "r");
        lq_add_point(catalog, name, r, mass_between(catalog->pool, loop, longer, 0));
    }
}

lq_error lq_add_potential(lq_catalog *catalog)
{
    return add_from_each(catalog, "wilson_loop", add_potential_of,
                         "wilson_loop[r=R] at adjacent t, from lq-measure -m wilson_loop");
}
