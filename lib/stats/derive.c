#include "stats/derive.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/lookup.h"
#include "stats/names.h"
#include "stats/sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a symbol stands for in one catalog. */
typedef struct binding {
    const lq_symbol *symbol;
    lq_curve curve; /* of an observable */
    double constant;
    bool is_x;
    struct binding *inner; /* for the symbols of its argument */
} binding;

typedef enum { AMONG_MEANS, ON_EACH_SAMPLE, IN_AN_X } scope;

typedef struct {
    lq_catalog *catalog;
    double period;
    const lq_curve *domain; /* the first curve that is taken at each x */
    bool uses_x, uses_observable;
} linker;

static lq_error bind_constant(const linker *b, binding *bound)
{
    const char *name = bound->symbol->name;
    double extents[4];
    if (strcmp(name, "T") == 0)
        return lq_period_of(b->catalog->pool->ensemble, b->period, &bound->constant);
    if (strcmp(name, "V") != 0 && strcmp(name, "V3") != 0)
        return lq_fail(LQ_USAGE, "'%s' is not defined; an observable is written {%s}", name, name);
    if (!lq_extents_of(b->catalog->pool->ensemble->name, extents))
        return lq_fail(LQ_USAGE, "%s needs the extents, as in --ensemble L=16x16x16x32", name);
    bound->constant = extents[0] * extents[1] * extents[2] * (name[1] ? 1 : extents[3]);
    return NULL;
}

static lq_error bind_all(linker *b, const lq_expression *expression, scope where, binding **all);

static lq_error bind_observable(linker *b, scope where, binding *bound)
{
    const lq_symbol *symbol = bound->symbol;
    LQ_TRY(lq_find_curve(b->catalog, symbol->name, &bound->curve));
    if (where == ON_EACH_SAMPLE && !bound->curve.points[0].series)
        return lq_fail(LQ_USAGE, "%s has no value on each configuration", bound->curve.name);
    if (symbol->argument && !lq_has_x(&bound->curve))
        return lq_fail(LQ_USAGE, "%s has no x to be taken at", bound->curve.name);
    linker place = {b->catalog, b->period, .uses_x = !symbol->argument};
    if (symbol->argument)
        LQ_TRY(bind_all(&place, symbol->argument, IN_AN_X, &bound->inner));
    if (!b->domain && place.uses_x && lq_has_x(&bound->curve))
        b->domain = &bound->curve;
    b->uses_observable = true;
    return NULL;
}

static lq_error bind_one(linker *b, scope where, binding *bound)
{
    const lq_symbol *symbol = bound->symbol;
    bool is_word = symbol->kind == LQ_SYMBOL_WORD;
    if (is_word && (where == IN_AN_X || !lq_curve_named(b->catalog, symbol->name))) {
        bound->is_x = strcmp(symbol->name, "x") == 0;
        b->uses_x |= bound->is_x;
        return bound->is_x ? NULL : bind_constant(b, bound);
    }
    if (where == IN_AN_X)
        return lq_fail(LQ_USAGE, "the x of an observable cannot depend on %s", symbol->name);
    if (is_word || symbol->kind == LQ_SYMBOL_OBSERVABLE)
        return bind_observable(b, where, bound);
    if (where == ON_EACH_SAMPLE)
        return lq_fail(LQ_USAGE, "%s() cannot stand within mean(), var() or binder()",
                       symbol->name);
    b->uses_observable = false;
    LQ_TRY(bind_all(b, symbol->argument, ON_EACH_SAMPLE, &bound->inner));
    if (!b->uses_observable)
        return lq_fail(LQ_USAGE, "%s() holds no observable", symbol->name);
    return NULL;
}

static lq_error bind_all(linker *b, const lq_expression *expression, scope where, binding **all)
{
    *all = lq_pool_new(b->catalog->pool, expression->symbol_count * sizeof **all);
    for (size_t i = 0; i < expression->symbol_count; i++) {
        (*all)[i].symbol = &expression->symbols[i];
        LQ_TRY(bind_one(b, where, &(*all)[i]));
    }
    return NULL;
}

static double constant_at(const binding *bound, double x)
{
    return bound->is_x ? x : bound->constant;
}

static const lq_point *point_of(const binding *bound, const lq_point *at)
{
    const lq_expression *place = bound->symbol->argument;
    if (!place)
        return lq_has_x(&bound->curve) ? lq_point_like(&bound->curve, at) : bound->curve.points;
    double *input = lq_new(2 * place->symbol_count * sizeof *input);
    for (size_t i = 0; i < place->symbol_count; i++)
        input[i] = constant_at(&bound->inner[i], at->x);
    double x = lq_evaluate(place, input, input + place->symbol_count);
    free(input);
    return lq_point_at(&bound->curve, x);
}

typedef struct {
    const lq_expression *expression;
    const binding *bound;
    double *all; /* the constants are filled in; then room for slopes */
} sample_context;

static double evaluate_on_sample(const void *context, const double *input, double *slope)
{
    (void)slope;
    const sample_context *c = context;
    for (size_t i = 0; i < c->expression->symbol_count; i++)
        if (c->bound[i].curve.count > 0)
            c->all[i] = *input++;
    return lq_evaluate(c->expression, c->all, c->all + c->expression->symbol_count);
}

/* False if some observable lacks this x. */
static bool series_of(lq_pool *pool, const lq_expression *expression, const binding *bound,
                      const lq_point *at, lq_series *series)
{
    size_t count = 0, symbols = expression->symbol_count;
    sample_context context = {expression, bound, lq_pool_new(pool, 2 * symbols * sizeof(double))};
    lq_series *inputs = lq_pool_new(pool, symbols * sizeof *inputs);
    for (size_t i = 0; i < symbols; i++) {
        context.all[i] = constant_at(&bound[i], at->x);
        if (bound[i].curve.count == 0)
            continue;
        const lq_point *point = point_of(&bound[i], at);
        if (!point)
            return false;
        inputs[count++] = *point->series;
    }
    *series = lq_map_series(pool, evaluate_on_sample, &context, inputs, count);
    return true;
}

typedef struct {
    double centre;
    int power;
} moment;

static double raise_distance(const void *context, const double *input, double *slope)
{
    (void)slope;
    const moment *m = context;
    double result = *input - m->centre;
    for (int power = 1; power < m->power; power *= 2)
        result *= result;
    return result;
}

/* The power is 1, 2 or 4. */
static const lq_quantity *moment_of(const lq_catalog *catalog, const lq_series *series, moment m)
{
    lq_series raised = lq_map_series(catalog->pool, raise_distance, &m, series, 1);
    return lq_average(catalog, &raised);
}

static double variance(const void *context, const double *moments, double *slope)
{
    (void)context;
    slope[0] = -2 * moments[0];
    slope[1] = 1;
    return moments[1] - moments[0] * moments[0];
}

static double binder_cumulant(const void *context, const double *moments, double *slope)
{
    (void)context;
    double ratio = moments[1] / moments[0] / (3 * moments[0]);
    slope[0] = 2 * ratio / moments[0];
    slope[1] = -ratio / moments[1];
    return 1 - ratio;
}

/* NULL if some observable lacks this x. */
static const lq_quantity *quantity_of(const lq_catalog *catalog, const binding *bound,
                                      const lq_point *at)
{
    lq_symbol_kind kind = bound->symbol->kind;
    if (bound->curve.count > 0) {
        const lq_point *point = point_of(bound, at);
        return point ? point->quantity : NULL;
    }
    if (kind == LQ_SYMBOL_WORD)
        return lq_constant(catalog->pool, constant_at(bound, at->x));
    lq_series series;
    if (!series_of(catalog->pool, bound->symbol->argument, bound->inner, at, &series))
        return NULL;
    if (kind == LQ_SYMBOL_MEAN || series.count == 0)
        return lq_average(catalog, &series);
    moment low = {0, 2};
    if (kind == LQ_SYMBOL_VAR)
        low = (moment){lq_mean_of(series.value, series.count), 1};
    const lq_quantity *moments[] = {moment_of(catalog, &series, low), NULL};
    moments[1] = moment_of(catalog, &series, (moment){low.centre, 2 * low.power});
    return lq_apply(catalog->pool, kind == LQ_SYMBOL_VAR ? variance : binder_cumulant, NULL,
                    moments, 2);
}

/* Where x does not tell the momenta apart, the name does. */
static const char *name_at(lq_pool *pool, const char *name, const lq_curve *domain,
                           const lq_point *at)
{
    if (!domain || !domain->shares_x || !at->momentum)
        return name;
    char *base = lq_base_of(name), *pairs = lq_pairs_of(name, NULL);
    char *momentum = lq_format("%s=%s", LQ_MOMENTUM_KEY, at->momentum);
    const char *full = lq_pool_adopt(pool, lq_join_name(base, momentum, pairs));
    free(momentum);
    free(pairs);
    free(base);
    return full;
}

static bool is_taken(const lq_catalog *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (lq_match_name(catalog->curves[i].name, name) == LQ_SAME_NAME)
            return true;
    return false;
}

lq_error lq_derive(lq_catalog *catalog, const char *name, const lq_expression *expression,
                   double period)
{
    if (is_taken(catalog, name))
        return lq_fail(LQ_USAGE, "that name is taken");
    linker b = {.catalog = catalog, .period = period};
    binding *bound;
    LQ_TRY(bind_all(&b, expression, AMONG_MEANS, &bound));
    if (!b.uses_observable)
        return lq_fail(LQ_USAGE, "the expression holds no observable");
    if (b.uses_x && !b.domain)
        return lq_fail(LQ_USAGE, "x has no value, since no observable is taken at each x");
    size_t count = expression->symbol_count, before = catalog->count;
    const lq_quantity **inputs = lq_pool_new(catalog->pool, count * sizeof(lq_quantity *));
    for (size_t place = 0; place < (b.domain ? b.domain->count : 1); place++) {
        const lq_point *at = b.domain ? &b.domain->points[place] : &(lq_point){.x = NAN};
        size_t found = 0;
        while (found < count && (inputs[found] = quantity_of(catalog, &bound[found], at)))
            found++;
        if (found == count)
            lq_add_point(catalog, name_at(catalog->pool, name, b.domain, at), at->x,
                         lq_apply(catalog->pool, lq_evaluate, expression, inputs, count));
    }
    if (catalog->count == before)
        return lq_fail(
            LQ_USAGE,
            "it needs an x at which its observables were not measured, or were at several momenta");
    return NULL;
}
