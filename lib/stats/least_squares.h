/* The minimum of chi^2, by GSL's Levenberg-Marquardt from starting values that are searched for. */
#ifndef LQ_STATS_LEAST_SQUARES_H
#define LQ_STATS_LEAST_SQUARES_H

#include "stats/model.h"

#include <gsl/gsl_matrix.h>

/* chi^2 is the squared length of the residuals, whitening * ((model - y) / error). */
typedef struct {
    const lq_model *model;
    size_t count;
    double *x, *y, *error;
    const gsl_matrix *whitening; /* modes x count; NULL for the identity */
} lq_problem;

static inline size_t lq_modes_of(const lq_problem *problem)
{
    return problem->whitening ? problem->whitening->size1 : problem->count;
}

/* Returns chi^2, or infinity if the model or a derivative is not finite. `jacobian` is that of the
 * residuals; either may be NULL. */
double lq_residuals(const lq_problem *problem, const double *parameters, gsl_vector *residuals,
                    gsl_matrix *jacobian);

/* The lowest chi^2 found, or infinity. There must be no fewer modes than parameters. */
double lq_minimise(const lq_problem *problem, double *parameters);

#endif
