/* Least-squares fits to means. The covariance is C_ij = e_i e_j R_ij, with errors e that include
 * autocorrelation and the correlation matrix R of single configurations. The parameters are
 * quantities like any other, at fixed C. */
#ifndef LQ_STATS_FIT_H
#define LQ_STATS_FIT_H

#include "stats/catalog.h"
#include "stats/estimate.h"
#include "stats/model.h"

enum { LQ_MOST_FITTED_POINTS = 1000 };

typedef struct {
    const lq_error_options *errors;
    bool uncorrelated;
    double svd_cut; /* modes of R below this share of the largest are left out */
} lq_fit_options;

typedef struct {
    const lq_quantity *parameters[LQ_MOST_PARAMETERS];
    double chi2, chi2_expected, p_value;
    double condition; /* of R, before any cut */
    size_t dof, modes_cut, rows;
    double independent_rows;
    double widening; /* of the errors, if R is known from few rows; else 1 */
} lq_fit;

/* The rows that follow the parameters in a table, from chi2 on. NULL-terminated. */
extern const char *const lq_fit_figure_names[];
double lq_fit_figure(const lq_fit *fit, size_t place);

/* Each point, in the order of x, comes with its estimate. */
LQ_CHECKED lq_error lq_fit_points(lq_pool *pool, const lq_model *model, const lq_point *points,
                                  const lq_estimate *estimates, size_t count,
                                  lq_fit_options options, lq_fit *fit);

typedef struct {
    double x, value, error;
} lq_datum;

/* The same for values, in the order of x, that are independent of one another. The pool needs no
 * ensemble, and the parameters have an lq_given_error. */
LQ_CHECKED lq_error lq_fit_data(lq_pool *pool, const lq_model *model, const lq_datum *data,
                                size_t count, lq_fit *fit);

#endif
