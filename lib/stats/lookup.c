#include "stats/lookup.h"

#include "core/text.h"
#include "stats/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 8 };

/* It has room for one point of each curve. */
static lq_curve start_gathering(const lq_catalog *catalog, const char *name)
{
    return (lq_curve){name,
                      .points = lq_pool_new(catalog->pool, catalog->count * sizeof(lq_point))};
}

/* Points of one x stay in the order in which they were made. */
static int compare_points(const void *a, const void *b)
{
    const lq_point *first = a, *second = b;
    if (first->x != second->x)
        return first->x > second->x ? 1 : -1;
    return first->quantity->number > second->quantity->number ? 1 : -1;
}

static void sort_points(lq_curve *curve)
{
    qsort(curve->points, curve->count, sizeof *curve->points, compare_points);
}

/* The columns stem0, stem1, ... as one curve, which is empty unless there are two. With NULL for
 * the stem, all numbered columns if they share one. */
static lq_curve gather_numbered(const lq_catalog *catalog, const char *stem)
{
    lq_curve family = start_gathering(catalog, stem);
    bool mixed = false;
    for (const lq_curve *c = catalog->curves; c < catalog->curves + catalog->measured; c++) {
        size_t length;
        lq_point point = c->points[0];
        if (!c->numbered || !lq_split_numbered(c->name, &length, &point.x))
            continue;
        if (!family.name)
            family.name = lq_pool_adopt(catalog->pool, lq_format("%.*s", (int)length, c->name));
        if (strlen(family.name) == length && strncmp(family.name, c->name, length) == 0)
            family.points[family.count++] = point;
        else
            mixed |= !stem;
    }
    family.count = family.count < 2 || mixed ? 0 : family.count;
    sort_points(&family);
    return family;
}

static bool has_numbered(const lq_catalog *catalog)
{
    size_t length;
    double number;
    for (const lq_curve *c = catalog->curves; c < catalog->curves + catalog->measured; c++)
        if (c->numbered && lq_split_numbered(c->name, &length, &number))
            return true;
    return false;
}

static lq_match match_curve(const lq_curve *curve, const char *typed)
{
    return *typed            ? lq_match_name(curve->name, typed)
           : lq_has_x(curve) ? LQ_SAME_BASE
                             : LQ_NO_MATCH;
}

/* The curves that fit best as one, which is empty unless they differ in momentum alone. */
static lq_curve gather_momenta(const lq_catalog *catalog, const char *typed, lq_match best)
{
    lq_curve all = start_gathering(catalog, NULL);
    bool alike = true;
    for (const lq_curve *c = catalog->curves; alike && c < catalog->curves + catalog->count; c++) {
        if (match_curve(c, typed) != best)
            continue;
        const char *name = lq_pool_adopt(catalog->pool, lq_name_without(c->name, LQ_MOMENTUM_KEY));
        all.name = all.name ? all.name : name;
        alike = strcmp(name, all.name) == 0 && c->count == 1 && lq_has_x(c);
        lq_point point = c->points[0];
        point.momentum = lq_pool_adopt(catalog->pool, lq_text_of_key(c->name, LQ_MOMENTUM_KEY));
        all.points[all.count++] = point;
    }
    all.count = alike ? all.count : 0;
    sort_points(&all);
    for (size_t i = 0; i < all.count; i++)
        all.shares_x |= !lq_point_at(&all, all.points[i].x);
    return all;
}

static lq_error refuse_name(const lq_catalog *catalog, const char *typed, lq_match best)
{
    char *names = lq_format("%s", "");
    for (size_t i = 0, listed = 0; i < catalog->count && listed <= MOST_NAMES_LISTED; i++)
        if (match_curve(&catalog->curves[i], typed) == best)
            lq_append(&names, " %s",
                      listed++ < MOST_NAMES_LISTED ? catalog->curves[i].name : "...");
    lq_error error = !*typed ? lq_fail(LQ_USAGE, "choose with --observable among%s", names)
                     : best  ? lq_fail(LQ_USAGE, "'%s' may be any of%s", typed, names)
                             : lq_fail(LQ_USAGE, "no observable '%s' among%s", typed, names);
    free(names);
    return error;
}

lq_error lq_find_curve(const lq_catalog *catalog, const char *typed, lq_curve *curve)
{
    lq_match best = LQ_NO_MATCH;
    size_t equals = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        lq_match match = match_curve(&catalog->curves[i], typed);
        if (match > best) {
            best = match;
            equals = 0;
            *curve = catalog->curves[i];
        }
        equals += match == best;
    }
    if (best < LQ_SAME_BASE) {
        lq_curve family = gather_numbered(catalog, *typed ? typed : NULL);
        if (family.count > 0) {
            *curve = family;
            return NULL;
        }
    }
    if (!best && !*typed && !has_numbered(catalog))
        return lq_fail(LQ_USAGE,
                       "nothing has an x: measurements need the columns c0, c1, ... or "
                       "config, x and value, and results the columns NAME and NAME_error");
    if (best && equals > 1)
        *curve = gather_momenta(catalog, typed, best);
    if (!best || curve->count == 0)
        return refuse_name(catalog, typed, best);
    size_t size = curve->count * sizeof *curve->points;
    curve->points = memcpy(lq_pool_new(catalog->pool, size), curve->points, size);
    return NULL;
}

static lq_error add_along(const lq_catalog *catalog, const lq_curve *member, const char *key,
                          lq_curve *curve)
{
    lq_point point = member->points[0];
    point.x = lq_number_of_key(member->name, key);
    if (isnan(point.x))
        return lq_fail(LQ_USAGE,
                       "-x: %s has no number for %s in its name; to fit across ensembles, put "
                       "lq-stat before lq-fit",
                       member->name, key);
    if (lq_has_x(member))
        return lq_fail(LQ_USAGE, "-x: %s has an x of its own; --derive a single number from it",
                       member->name);
    const char *name = lq_pool_adopt(catalog->pool, lq_name_without(member->name, key));
    if (curve->name && strcmp(name, curve->name) != 0)
        return lq_fail(LQ_USAGE, "choose with --observable between %s and %s", curve->name, name);
    curve->name = name;
    curve->points[curve->count++] = point;
    return NULL;
}

lq_error lq_gather_along(const lq_catalog *catalog, const char *typed, const char *key,
                         lq_curve *curve)
{
    const lq_curve *end = catalog->curves + catalog->count;
    lq_match best = LQ_NO_MATCH;
    for (const lq_curve *c = catalog->curves; c < end; c++)
        best = lq_match_name(c->name, typed) > best ? lq_match_name(c->name, typed) : best;
    *curve = start_gathering(catalog, NULL);
    lq_error error = best ? NULL : refuse_name(catalog, typed, best);
    for (const lq_curve *c = catalog->curves; c < end && !error; c++)
        if (lq_match_name(c->name, typed) == best)
            error = add_along(catalog, c, key, curve);
    sort_points(curve);
    return error;
}
