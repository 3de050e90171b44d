/* Quantities that a user defines by an expression in means. */
#ifndef LQ_STATS_DERIVE_H
#define LQ_STATS_DERIVE_H

#include "stats/catalog.h"
#include "stats/expression.h"

/* Adds the curve `name`, at each x at which the expression has all that it needs. The expression
 * must last as long as the catalog's quantities. */
LQ_CHECKED lq_error lq_derive(lq_catalog *catalog, const char *name,
                              const lq_expression *expression, double period);

#endif
