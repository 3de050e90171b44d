#include "stats/catalog.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double weighted_distance(const void *centre, const double *input, double *slope)
{
    (void)slope;
    return input[1] * (input[0] - *(const double *)centre);
}

static double centre_plus_ratio(const void *centre, const double *input, double *slope)
{
    slope[0] = 1 / input[1];
    slope[1] = -input[0] / (input[1] * input[1]);
    return *(const double *)centre + input[0] / input[1];
}

static double second_input(const void *context, const double *input, double *slope)
{
    (void)context, (void)slope;
    return input[1];
}

const lq_quantity *lq_average(const lq_catalog *catalog, const lq_series *series)
{
    lq_pool *pool = catalog->pool;
    if (series->count == 0)
        return lq_constant(pool, NAN);
    if (!catalog->weight)
        return lq_mean(pool, *series);
    double *centre = lq_pool_new(pool, sizeof *centre);
    *centre = lq_mean_of(series->value, series->count);
    lq_series both[] = {*series, *catalog->weight};
    lq_series weighted = lq_map_series(pool, weighted_distance, centre, both, 2);
    if (weighted.count == 0)
        return lq_constant(pool, NAN);
    const lq_quantity *means[] = {lq_mean(pool, weighted), catalog->mean_weight};
    if (weighted.count < catalog->weight->count)
        means[1] = lq_mean(pool, lq_map_series(pool, second_input, NULL, both, 2));
    return lq_apply(pool, centre_plus_ratio, centre, means, 2);
}

static lq_curve *start_curve(lq_catalog *catalog, const char *name)
{
    catalog->curves =
        lq_reach(catalog->curves, &catalog->room, catalog->count, sizeof *catalog->curves);
    lq_curve *curve = &catalog->curves[catalog->count++];
    *curve = (lq_curve){.name = lq_pool_adopt(catalog->pool, lq_format("%s", name))};
    return curve;
}

static void insert_point(lq_curve *curve, lq_point point)
{
    if ((curve->count & (curve->count - 1)) == 0)
        curve->points = lq_resize(curve->points, (2 * curve->count + 1) * sizeof point);
    size_t place = curve->count++;
    for (; place > 0 && curve->points[place - 1].x > point.x; place--)
        curve->points[place] = curve->points[place - 1];
    curve->points[place] = point;
}

lq_catalog lq_make_catalog(lq_pool *pool, const lq_series *weight)
{
    lq_catalog catalog = {pool, weight, .mean_weight = weight ? lq_mean(pool, *weight) : NULL};
    lq_curve *curve = NULL;
    for (size_t i = 0; i < pool->ensemble->observable_count; i++) {
        const lq_observable *observable = &pool->ensemble->observables[i];
        if (!curve || strcmp(curve->name, observable->name) != 0)
            curve = start_curve(&catalog, observable->name);
        curve->numbered = observable->numbered;
        insert_point(curve, (lq_point){observable->x, lq_average(&catalog, &observable->series),
                                       &observable->series, NULL});
    }
    catalog.measured = catalog.count;
    return catalog;
}

void lq_clear_catalog(lq_catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++)
        free(catalog->curves[i].points);
    free(catalog->curves);
    lq_clear_dictionary(&catalog->derived);
    *catalog = (lq_catalog){0};
}

void lq_add_point(lq_catalog *catalog, const char *name, double x, const lq_quantity *quantity)
{
    size_t place = catalog->measured + lq_number_of(&catalog->derived, name);
    insert_point(place < catalog->count ? &catalog->curves[place] : start_curve(catalog, name),
                 (lq_point){x, quantity, NULL, NULL});
}

const lq_curve *lq_curve_named(const lq_catalog *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (strcmp(catalog->curves[i].name, name) == 0)
            return &catalog->curves[i];
    return NULL;
}

bool lq_has_x(const lq_curve *curve)
{
    return !isnan(curve->points[curve->count - 1].x);
}

static int compare_x(const void *key, const void *element)
{
    double x = *(const double *)key, other = ((const lq_point *)element)->x;
    return fabs(x - other) <= 1e-12 * fabs(x) ? 0 : x < other ? -1 : 1;
}

const lq_point *lq_point_at(const lq_curve *curve, double x)
{
    const lq_point *found = bsearch(&x, curve->points, curve->count, sizeof *found, compare_x);
    if (!found || (found > curve->points && compare_x(&x, found - 1) == 0) ||
        (found + 1 < curve->points + curve->count && compare_x(&x, found + 1) == 0))
        return NULL;
    return found;
}

const lq_point *lq_point_like(const lq_curve *curve, const lq_point *like)
{
    if (!like->momentum || !curve->points->momentum)
        return lq_point_at(curve, like->x);
    const lq_point *point =
        bsearch(&like->x, curve->points, curve->count, sizeof *point, compare_x);
    while (point && point > curve->points && compare_x(&like->x, point - 1) == 0)
        point--;
    /* One momentum has one x as a rule, so the search starts there. */
    for (size_t i = 0, first = point ? (size_t)(point - curve->points) : 0; i < curve->count; i++) {
        point = &curve->points[(first + i) % curve->count];
        if (point->momentum && strcmp(point->momentum, like->momentum) == 0)
            return point;
    }
    return NULL;
}
