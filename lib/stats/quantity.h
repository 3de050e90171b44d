/* Means over an ensemble, and functions of them that remember how they came about. */
#ifndef LQ_STATS_QUANTITY_H
#define LQ_STATS_QUANTITY_H

#include "stats/ensemble.h"

/* Owns the quantities of one ensemble. All zero but `ensemble` is empty. */
typedef struct {
    const lq_ensemble *ensemble;
    void **blocks;
    size_t count, room;
} lq_pool;

/* Zeroed memory, and memory from malloc, that the pool will free. */
void *lq_pool_new(lq_pool *pool, size_t size);
void *lq_pool_adopt(lq_pool *pool, void *block);

/* Frees all that came after the pool had this `count`. With 0 nothing is left to free. */
void lq_pool_release(lq_pool *pool, size_t count);

/* Returns a value, NaN where there is none, and stores its derivative by each input. */
typedef double (*lq_function)(const void *context, const double *input, double *slope);

typedef struct lq_quantity lq_quantity;

typedef struct {
    const lq_quantity *of;
    double slope;
} lq_term;

struct lq_quantity {
    double value;
    size_t number;    /* higher than that of each input */
    lq_series series; /* of a mean */
    double error;     /* of a given value */

    lq_function function; /* NULL for a mean, a given value or a constant */
    const void *context;
    size_t input_count, term_count;
    lq_term *inputs;
    lq_term *terms; /* the derivatives by the means, through all inputs */
};

/* The series, which is not empty, and the context must last as long as the quantity. */
const lq_quantity *lq_mean(lq_pool *pool, lq_series series);
const lq_quantity *lq_constant(lq_pool *pool, double value);
const lq_quantity *lq_apply(lq_pool *pool, lq_function function, const void *context,
                            const lq_quantity *const *inputs, size_t count);

/* A value with an error, independent of all others, and the error of a function of such values. */
const lq_quantity *lq_given(lq_pool *pool, double value, double error);
double lq_given_error(const lq_quantity *quantity);

/* The function of the values on each sample that all inputs share; there may be none. */
lq_series lq_map_series(lq_pool *pool, lq_function function, const void *context,
                        const lq_series *inputs, size_t count);

/* What each sample adds to the quantity, to first order: a series with mean 0 whose mean has the
 * error of the quantity. The caller clears it. */
lq_series lq_fluctuations(const lq_quantity *quantity);

#endif
