/* Finds in a catalog what a user typed. The curves are the pool's, and stay valid as it grows. */
#ifndef LQ_STATS_LOOKUP_H
#define LQ_STATS_LOOKUP_H

#include "stats/catalog.h"

/* The one curve that fits what a user typed: a name, a part of one, or the c of columns c0, c1,
 * ... The empty text asks for the only curve that has an x. */
LQ_CHECKED lq_error lq_find_curve(const lq_catalog *catalog, const char *typed, lq_curve *curve);

/* The quantities that fit what a user typed, as one curve whose x is the number of `key` in their
 * names. They may differ in nothing else, and have no x of their own. */
LQ_CHECKED lq_error lq_gather_along(const lq_catalog *catalog, const char *typed, const char *key,
                                    lq_curve *curve);

#endif
