/* The quantities of one ensemble by name: the means of its observables, and what follows. */
#ifndef LQ_STATS_CATALOG_H
#define LQ_STATS_CATALOG_H

#include "stats/quantity.h"
#include "table/dictionary.h"

typedef struct {
    double x; /* or NaN */
    const lq_quantity *quantity;
    const lq_series *series; /* NULL unless it was measured */
    const char *momentum;    /* in a curve that gathers several; else NULL */
} lq_point;

typedef struct {
    const char *name;
    bool numbered;
    bool shares_x; /* two of its momenta do */
    size_t count;
    lq_point *points; /* in the order of x */
} lq_curve;

typedef struct {
    lq_pool *pool;
    const lq_series *weight; /* of each sample in every mean, or NULL */
    const lq_quantity *mean_weight;
    lq_curve *curves;
    size_t count, measured; /* the first `measured` curves are the observables */
    size_t room;
    lq_dictionary derived; /* the names of the others */
} lq_catalog;

lq_catalog lq_make_catalog(lq_pool *pool, const lq_series *weight);

/* Leaves the quantities to the pool. */
void lq_clear_catalog(lq_catalog *catalog);

/* The mean under the catalog's weights. It is NaN if no sample has a weight. */
const lq_quantity *lq_average(const lq_catalog *catalog, const lq_series *series);

/* Adds a point to the derived curve of that name, which it starts if need be. */
void lq_add_point(lq_catalog *catalog, const char *name, double x, const lq_quantity *quantity);

/* The curve of exactly that name, or NULL. Adding a point may move it. */
const lq_curve *lq_curve_named(const lq_catalog *catalog, const char *name);

bool lq_has_x(const lq_curve *curve);

/* The only point at x, but for rounding, or NULL. */
const lq_point *lq_point_at(const lq_curve *curve, double x);

/* The point with the momentum of `like`, if both have one, and else the one at its x. */
const lq_point *lq_point_like(const lq_curve *curve, const lq_point *like);

#endif
