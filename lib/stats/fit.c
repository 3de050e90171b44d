#include "stats/fit.h"

#include "linalg/svd.h"
#include "stats/covariance.h"
#include "stats/least_squares.h"
#include "stats/p_value.h"

#include <float.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

/* R is a sum of products, so its small eigenvalues are known only to about 1e-16 of the largest. */
#define SINGULAR 1e-13

enum { AMPLE_ROWS_PER_MODE = 10 };

typedef struct {
    lq_pool *pool;
    lq_problem problem;
    const lq_quantity **means;
    gsl_matrix *correlation;
    double parameters[LQ_MOST_PARAMETERS];
    gsl_vector *residuals;
    gsl_matrix *axes;     /* in each row, a step in the parameters of one standard deviation */
    gsl_matrix *tangent;  /* in each row, what that step does to the residuals; orthonormal */
    gsl_matrix *response; /* the derivative of each parameter by each y / error */
} fitter;

static gsl_matrix *new_matrix(lq_pool *pool, size_t rows, size_t columns)
{
    gsl_matrix *matrix = lq_pool_new(pool, sizeof *matrix);
    double *entries = lq_pool_new(pool, rows * columns * sizeof *entries);
    *matrix = gsl_matrix_view_array(entries, rows, columns).matrix;
    return matrix;
}

static gsl_vector *new_vector(lq_pool *pool, size_t size)
{
    gsl_vector *vector = lq_pool_new(pool, sizeof *vector);
    *vector = gsl_vector_view_array(lq_pool_new(pool, size * sizeof(double)), size).vector;
    return vector;
}

static gsl_matrix *multiply(lq_pool *pool, const gsl_matrix *a, CBLAS_TRANSPOSE_t turn_a,
                            const gsl_matrix *b)
{
    gsl_matrix *product = new_matrix(pool, turn_a == CblasTrans ? a->size2 : a->size1, b->size2);
    gsl_blas_dgemm(turn_a, CblasNoTrans, 1, a, b, 0, product);
    return product;
}

static lq_error decompose(const gsl_matrix *a, bool vectors, lq_svd_result *svd)
{
    lq_matrix matrix = {.count = 1, .rows = a->size1, .columns = a->size2, .entries = a->data};
    return lq_svd(&matrix, (lq_svd_options){.left = vectors, .right = vectors}, svd);
}

static lq_error whiten(fitter *f, lq_fit_options options, lq_fit *fit)
{
    size_t count = f->problem.count, modes = 0;
    lq_svd_result svd;
    LQ_TRY(decompose(f->correlation, !options.uncorrelated, &svd));
    double largest = lq_sigma(svd.values[0]);
    fit->condition = largest / fmax(lq_sigma(svd.values[count - 1]), DBL_EPSILON * largest);
    while (modes < count && lq_sigma(svd.values[modes]) >= options.svd_cut * largest)
        modes++;
    bool singular = lq_sigma(svd.values[modes - 1]) < SINGULAR * largest;
    if (!options.uncorrelated && !singular) {
        gsl_matrix *whitening = new_matrix(f->pool, modes, count);
        for (size_t mode = 0; mode < modes; mode++)
            for (size_t i = 0; i < count; i++)
                gsl_matrix_set(whitening, mode, i,
                               svd.left.entries[i * count + mode] /
                                   sqrt(lq_sigma(svd.values[mode])));
        f->problem.whitening = whitening;
        fit->modes_cut = count - modes;
    }
    lq_svd_free(&svd);
    if (options.uncorrelated || !singular)
        return NULL;
    return lq_fail(
        LQ_FAILURE,
        "the correlation matrix of %zu points from %zu rows is singular (condition number "
        "%.1e); fit fewer points, or give --uncorrelated or --svd-cut",
        count, fit->rows, fit->condition);
}

/* From the SVD of the Jacobian, whose columns are first made equally long. */
static lq_error find_axes(fitter *f)
{
    size_t count = f->problem.model->count, modes = lq_modes_of(&f->problem);
    gsl_matrix *jacobian = new_matrix(f->pool, modes, count);
    f->residuals = new_vector(f->pool, modes);
    lq_residuals(&f->problem, f->parameters, f->residuals, jacobian);
    double length[LQ_MOST_PARAMETERS];
    for (size_t j = 0; j < count; j++) {
        gsl_vector_view column = gsl_matrix_column(jacobian, j);
        length[j] = fmax(gsl_blas_dnrm2(&column.vector), DBL_MIN);
        gsl_vector_scale(&column.vector, 1 / length[j]);
    }
    lq_svd_result svd;
    LQ_TRY(decompose(jacobian, true, &svd));
    f->axes = new_matrix(f->pool, count, count);
    f->tangent = new_matrix(f->pool, count, modes);
    size_t loosest = 0;
    for (size_t a = 0; a < count; a++) {
        for (size_t j = 0; j < count; j++)
            gsl_matrix_set(f->axes, a, j,
                           svd.right.entries[j * count + a] / lq_sigma(svd.values[a]) / length[j]);
        for (size_t mode = 0; mode < modes; mode++)
            gsl_matrix_set(f->tangent, a, mode, svd.left.entries[mode * count + a]);
        const double *last_column = svd.right.entries + count - 1;
        loosest = fabs(last_column[a * count]) > fabs(last_column[loosest * count]) ? a : loosest;
    }
    bool degenerate = !(lq_sigma(svd.values[count - 1]) > 1e-12);
    lq_svd_free(&svd);
    if (degenerate)
        return lq_fail(LQ_UNCONVERGED, "the points do not determine the parameter %s",
                       f->problem.model->names[loosest]);
    return NULL;
}

/* The Hessian of chi^2 / 2 along the axes: the identity, plus the model's curvature times the
 * residuals. */
static gsl_matrix *find_hessian(const fitter *f)
{
    const double step = 1e-4;
    size_t count = f->problem.model->count;
    gsl_matrix *hessian = new_matrix(f->pool, count, count);
    gsl_matrix *jacobian = new_matrix(f->pool, f->residuals->size, count);
    gsl_matrix_set_identity(hessian);
    for (size_t a = 0; a < count; a++) {
        gsl_vector *change = new_vector(f->pool, count);
        for (int side = -1; side <= 1; side += 2) {
            double moved[LQ_MOST_PARAMETERS];
            for (size_t j = 0; j < count; j++)
                moved[j] = f->parameters[j] + side * step * gsl_matrix_get(f->axes, a, j);
            lq_residuals(&f->problem, moved, NULL, jacobian);
            gsl_blas_dgemv(CblasTrans, side / (2 * step), jacobian, f->residuals, 1, change);
        }
        gsl_vector_view row = gsl_matrix_row(hessian, a);
        gsl_blas_dgemv(CblasNoTrans, 1, f->axes, change, 1, &row.vector);
    }
    return hessian;
}

/* Within a thousandth of a standard deviation, or as near as rounding lets chi^2 tell. */
static bool is_stationary(const fitter *f, const lq_fit *fit)
{
    gsl_vector *gradient = new_vector(f->pool, f->tangent->size1);
    gsl_blas_dgemv(CblasNoTrans, 1, f->tangent, f->residuals, 0, gradient);
    double rounding = 0;
    for (size_t i = 0; i < f->problem.count; i++)
        rounding = hypot(rounding, 8 * DBL_EPSILON * f->problem.y[i] / f->problem.error[i]);
    rounding *= f->problem.whitening ? sqrt(fit->condition) : 1;
    return gsl_blas_dnrm2(gradient) < 1e-3 + rounding + sqrt(rounding * sqrt(fit->chi2));
}

static lq_error find_response(fitter *f, const lq_fit *fit)
{
    gsl_matrix *inverse = find_hessian(f);
    if (!is_stationary(f, fit) || gsl_linalg_cholesky_decomp1(inverse) != GSL_SUCCESS)
        return lq_fail(LQ_UNCONVERGED, "the fit found no minimum of chi^2; try another --range or "
                                       "--model, or give --start");
    gsl_linalg_cholesky_invert(inverse);
    f->response = multiply(f->pool, f->axes, CblasTrans,
                           multiply(f->pool, inverse, CblasNoTrans, f->tangent));
    if (f->problem.whitening)
        f->response = multiply(f->pool, f->response, CblasNoTrans, f->problem.whitening);
    return NULL;
}

/* The residuals left after an uncorrelated fit have the covariance (1 - P) R (1 - P). */
static lq_error judge_uncorrelated(const fitter *f, lq_fit *fit)
{
    size_t count = f->problem.count;
    gsl_matrix *rest = new_matrix(f->pool, count, count);
    gsl_matrix_memcpy(rest, f->correlation);
    for (int side = 0; side < 2; side++) {
        gsl_matrix *along = multiply(f->pool, f->tangent, CblasNoTrans, rest);
        gsl_blas_dgemm(CblasTrans, CblasNoTrans, -1, f->tangent, along, 1, rest);
        gsl_matrix_transpose(rest);
    }
    lq_svd_result svd;
    LQ_TRY(decompose(rest, false, &svd));
    double *weights = lq_pool_new(f->pool, count * sizeof *weights);
    for (size_t i = 0; i < fit->dof; i++)
        fit->chi2_expected += weights[i] = lq_sigma(svd.values[i]);
    lq_svd_free(&svd);
    fit->p_value = lq_p_value(weights, fit->dof, fit->chi2);
    return NULL;
}

typedef struct {
    double value;
    size_t count;
    const double *at, *slope;
} plane;

static double on_plane(const void *context, const double *input, double *slope)
{
    const plane *p = context;
    double value = p->value;
    for (size_t i = 0; i < p->count; i++)
        value += (slope[i] = p->slope[i]) * (input[i] - p->at[i]);
    return value;
}

/* The quantity that has this value, and moves with each y / error at the given rate. */
static const lq_quantity *combine(const fitter *f, double value, const double *rate, double factor)
{
    size_t count = f->problem.count;
    double *slope = lq_pool_new(f->pool, count * sizeof *slope);
    for (size_t i = 0; i < count; i++)
        slope[i] = factor * rate[i] / f->problem.error[i];
    plane *p = lq_pool_new(f->pool, sizeof *p);
    *p = (plane){value, count, f->problem.y, slope};
    return lq_apply(f->pool, on_plane, p, f->means, count);
}

/* How many independent rows R is made of: the mean autocorrelation of its modes decides. */
static double count_independent_rows(const fitter *f, const lq_error_options *errors, double rows)
{
    const gsl_matrix *whitening = f->problem.whitening;
    lq_error_options plain = {.s_factor = errors->s_factor};
    double sum = 0;
    for (size_t mode = 0, mark = f->pool->count; mode < whitening->size1; mode++) {
        const lq_quantity *amplitude = combine(f, 0, gsl_matrix_const_ptr(whitening, mode, 0), 1);
        sum += lq_estimate_of(f->pool->ensemble, amplitude, &plain).tau_int;
        lq_pool_release(f->pool, mark);
    }
    return rows * (double)whitening->size1 / (2 * sum);
}

static void judge_by_dof(lq_fit *fit)
{
    fit->chi2_expected = (double)fit->dof;
    fit->p_value = fit->dof > 0 ? gsl_cdf_chisq_Q(fit->chi2, (double)fit->dof) : NAN;
}

/* A fit adapts to the noise of an R from few rows: chi^2 follows Hotelling's distribution, and the
 * parameters scatter more than it seems. */
static void judge_correlated(const fitter *f, const lq_error_options *errors, lq_fit *fit)
{
    double dof = (double)fit->dof, rows = (double)fit->rows;
    fit->independent_rows = count_independent_rows(f, errors, rows);
    judge_by_dof(fit);
    if (fit->independent_rows >= AMPLE_ROWS_PER_MODE * dof)
        return;
    /* Correlated rows still span every mode, so they never count as too few for that. */
    double spare = fmax(fit->independent_rows - 1 - dof, fmax(1, fmin(rows - 1 - dof, dof / 2)));
    fit->widening = (spare + dof) / spare;
    fit->chi2_expected = dof * (spare + dof) / fmax(spare - 1, 1);
    fit->p_value = gsl_cdf_fdist_Q(fit->chi2 * (spare + 1) / (dof * (spare + dof)), dof, spare + 1);
}

static lq_error take_data(fitter *f, const lq_datum *data)
{
    lq_problem *problem = &f->problem;
    if (problem->count > LQ_MOST_FITTED_POINTS || problem->count < problem->model->count)
        return lq_fail(LQ_USAGE, "the range holds %zu points, but the fit needs from %zu to %d",
                       problem->count, problem->model->count, LQ_MOST_FITTED_POINTS);
    problem->x = lq_pool_new(f->pool, 3 * problem->count * sizeof *problem->x);
    problem->y = problem->x + problem->count;
    problem->error = problem->y + problem->count;
    for (size_t i = 0; i < problem->count; i++) {
        problem->x[i] = data[i].x;
        problem->y[i] = data[i].value;
        problem->error[i] = data[i].error;
        if (isnan(data[i].value) || !(data[i].error > 0))
            return lq_fail(LQ_FAILURE, "the point at x = %g has %s; leave it out with --range",
                           data[i].x, isnan(data[i].value) ? "no value" : "no error");
    }
    return NULL;
}

static lq_error find_minimum(fitter *f, lq_fit *fit)
{
    size_t count = f->problem.model->count, modes = lq_modes_of(&f->problem);
    if (modes < count)
        return lq_fail(LQ_FAILURE, "--svd-cut leaves %zu modes for %zu parameters", modes, count);
    fit->dof = modes - count;
    fit->chi2 = lq_minimise(&f->problem, f->parameters);
    if (isinf(fit->chi2))
        return lq_fail(LQ_UNCONVERGED, "the model is not finite at every x of the range, for any "
                                       "parameters tried; change --range, or give --start");
    LQ_TRY(find_axes(f));
    return find_response(f, fit);
}

static void give_parameters(const fitter *f, lq_fit *fit)
{
    for (size_t j = 0; j < f->problem.model->count; j++)
        fit->parameters[j] =
            combine(f, f->parameters[j], gsl_matrix_ptr(f->response, j, 0), fit->widening);
}

lq_error lq_fit_points(lq_pool *pool, const lq_model *model, const lq_point *points,
                       const lq_estimate *estimates, size_t count, lq_fit_options options,
                       lq_fit *fit)
{
    fitter f = {pool, .problem = {.model = model, .count = count},
                .means = lq_pool_new(pool, count * sizeof(lq_quantity *))};
    *fit = (lq_fit){.rows = SIZE_MAX, .widening = 1};
    lq_datum *data = lq_pool_new(pool, count * sizeof *data);
    for (size_t i = 0; i < count; i++) {
        f.means[i] = points[i].quantity;
        data[i] = (lq_datum){points[i].x, estimates[i].value, estimates[i].error};
        fit->rows = estimates[i].rows < fit->rows ? estimates[i].rows : fit->rows;
    }
    LQ_TRY(take_data(&f, data));
    f.correlation = new_matrix(pool, count, count);
    LQ_TRY(lq_correlation_matrix(pool->ensemble, f.means, estimates, count, f.correlation->data));
    LQ_TRY(whiten(&f, options, fit));
    LQ_TRY(find_minimum(&f, fit));
    if (!f.problem.whitening)
        LQ_TRY(judge_uncorrelated(&f, fit));
    else
        judge_correlated(&f, options.errors, fit);
    give_parameters(&f, fit);
    return NULL;
}

lq_error lq_fit_data(lq_pool *pool, const lq_model *model, const lq_datum *data, size_t count,
                     lq_fit *fit)
{
    fitter f = {pool, .problem = {.model = model, .count = count},
                .means = lq_pool_new(pool, count * sizeof(lq_quantity *))};
    *fit = (lq_fit){.condition = 1, .widening = 1};
    LQ_TRY(take_data(&f, data));
    for (size_t i = 0; i < count; i++)
        f.means[i] = lq_given(pool, data[i].value, data[i].error);
    LQ_TRY(find_minimum(&f, fit));
    judge_by_dof(fit);
    give_parameters(&f, fit);
    return NULL;
}

const char *const lq_fit_figure_names[] = {"chi2",    "dof",       "chi2_expected",
                                           "p_value", "condition", NULL};

double lq_fit_figure(const lq_fit *fit, size_t place)
{
    return (double[]){fit->chi2, (double)fit->dof, fit->chi2_expected, fit->p_value,
                      fit->condition}[place];
}
