#include "stats/least_squares.h"

#include "core/memory.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multifit.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GUESSES_PER_PARAMETER = 300, FINALISTS = 8, MOST_STEPS = 1000 };

typedef struct {
    double chi2, parameters[LQ_MOST_PARAMETERS];
} candidate;

double lq_residuals(const lq_problem *problem, const double *parameters, gsl_vector *residuals,
                    gsl_matrix *jacobian)
{
    size_t count = problem->model->count, width = count + 1, modes = lq_modes_of(problem);
    double *plain = lq_new((problem->count + 1) * width * sizeof *plain), chi2 = 0;
    for (size_t i = 0; i < problem->count; i++) {
        double *row = plain + i * width;
        row[count] = lq_model_at(problem->model, problem->x[i], parameters, row) - problem->y[i];
        for (size_t j = 0; j < width; j++)
            row[j] /= problem->error[i];
    }
    for (size_t mode = 0; mode < modes; mode++) {
        double *row = plain + (problem->whitening ? problem->count : mode) * width;
        for (size_t j = 0; problem->whitening && j < width; j++)
            row[j] =
                cblas_ddot((int)problem->count, gsl_matrix_const_ptr(problem->whitening, mode, 0),
                           1, plain + j, (int)width);
        for (size_t j = 0; j < count; j++) {
            chi2 += isfinite(row[j] * row[j]) ? 0 : INFINITY;
            if (jacobian)
                gsl_matrix_set(jacobian, mode, j, row[j]);
        }
        chi2 += row[count] * row[count];
        if (residuals)
            gsl_vector_set(residuals, mode, row[count]);
    }
    free(plain);
    return isnan(chi2) ? INFINITY : chi2;
}

/* Where the model has no value, a huge residual makes GSL take a shorter step. */
static int give_residuals(const gsl_vector *parameters, void *problem, gsl_vector *residuals)
{
    if (isinf(lq_residuals(problem, parameters->data, residuals, NULL)))
        gsl_vector_set_all(residuals, 1e150);
    return GSL_SUCCESS;
}

static int give_jacobian(const gsl_vector *parameters, void *problem, gsl_matrix *jacobian)
{
    return isinf(lq_residuals(problem, parameters->data, NULL, jacobian)) ? GSL_EDOM : GSL_SUCCESS;
}

static void descend(const lq_problem *problem, candidate *c)
{
    size_t count = problem->model->count;
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    gsl_multifit_nlinear_fdf functions = {.f = give_residuals,
                                          .df = give_jacobian,
                                          .n = lq_modes_of(problem),
                                          .p = count,
                                          .params = (void *)problem};
    gsl_multifit_nlinear_workspace *work = lq_allocated(
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, functions.n, count));
    gsl_vector_view start = gsl_vector_view_array(c->parameters, count);
    int status = gsl_multifit_nlinear_init(&start.vector, &functions, work);
    /* Until no step lowers chi^2. The caller judges whether that is a minimum. */
    for (int step = 0; status == GSL_SUCCESS && step < MOST_STEPS; step++)
        status = gsl_multifit_nlinear_iterate(work);
    gsl_vector_memcpy(&start.vector, gsl_multifit_nlinear_position(work));
    gsl_multifit_nlinear_free(work);
    c->chi2 = lq_residuals(problem, c->parameters, NULL, NULL);
}

typedef struct {
    lq_problem problem; /* without correlations, which make the landscape rough */
    size_t solved[LQ_MOST_PARAMETERS], solved_count, guessed_count;
    gsl_matrix *jacobian;
    gsl_vector *residuals;
    gsl_multifit_linear_workspace *work;
    unsigned short random[3];
} search;

/* A parameter is likely to be a place among the x, or of the size of a length, a rate, a y or 1. */
static double guess(search *s, bool any_sign)
{
    const lq_problem *p = &s->problem;
    double span = p->count > 1 ? p->x[p->count - 1] - p->x[0] : 1;
    double sizes[] = {1 / span, 1, span, fabs(p->y[(size_t)nrand48(s->random) % p->count])};
    long kind = nrand48(s->random) % 5;
    if (kind == 4)
        return p->x[0] + span * (1.5 * erand48(s->random) - (any_sign ? 0.5 : 0));
    double size = sizes[kind] * pow(30, 2 * erand48(s->random) - 1);
    return any_sign && nrand48(s->random) % 2 ? -size : size;
}

/* Sets the linear parameters, which come as 0, to their best values. */
static void solve_linear(search *s, double *parameters)
{
    size_t count = s->solved_count;
    if (count == 0 || isinf(lq_residuals(&s->problem, parameters, s->residuals, s->jacobian)))
        return;
    for (size_t j = 0; j < count; j++)
        gsl_matrix_swap_columns(s->jacobian, j, s->solved[j]);
    double step[LQ_MOST_PARAMETERS] = {0}, unused[LQ_MOST_PARAMETERS * LQ_MOST_PARAMETERS], chi2;
    gsl_matrix_view design = gsl_matrix_submatrix(s->jacobian, 0, 0, s->problem.count, count);
    gsl_matrix_view covariance = gsl_matrix_view_array(unused, count, count);
    gsl_vector_view solution = gsl_vector_view_array(step, count);
    gsl_multifit_linear(&design.matrix, s->residuals, &solution.vector, &covariance.matrix, &chi2,
                        s->work);
    for (size_t j = 0; j < count; j++)
        parameters[s->solved[j]] = -step[j];
}

/* The best of many guesses, best first. Places that stay free have an infinite chi^2. */
static void find_finalists(search *s, bool any_sign, candidate *best)
{
    const lq_model *model = s->problem.model;
    for (int i = 0; i < FINALISTS; i++)
        best[i].chi2 = INFINITY;
    for (size_t round = 0; round <= GUESSES_PER_PARAMETER * s->guessed_count; round++) {
        candidate c = {0};
        for (size_t j = 0; j < model->count; j++)
            c.parameters[j] = !isnan(model->start[j]) ? model->start[j]
                              : model->linear[j]      ? 0
                                                      : guess(s, any_sign);
        solve_linear(s, c.parameters);
        c.chi2 = lq_residuals(&s->problem, c.parameters, NULL, NULL);
        for (int i = FINALISTS - 1; i >= 0 && c.chi2 < best[i].chi2; i--) {
            if (i + 1 < FINALISTS)
                best[i + 1] = best[i];
            best[i] = c;
        }
    }
}

/* Of two minima that a symmetry relates, as m and -m in cosh, the one with fewer minus signs. */
static bool is_better(const candidate *a, const candidate *b, size_t count)
{
    if (!(fabs(a->chi2 - b->chi2) < 1e-7 * (1 + a->chi2)))
        return a->chi2 < b->chi2;
    int more_negative = 0;
    for (size_t j = 0; j < count; j++)
        more_negative += (a->parameters[j] < 0) - (b->parameters[j] < 0);
    return more_negative < 0 || (more_negative == 0 && a->chi2 < b->chi2);
}

double lq_minimise(const lq_problem *problem, double *parameters)
{
    gsl_set_error_handler_off();
    size_t count = problem->model->count;
    search s = {.problem = *problem,
                .jacobian = lq_allocated(gsl_matrix_alloc(problem->count, count)),
                .residuals = lq_allocated(gsl_vector_alloc(problem->count)),
                .work = lq_allocated(gsl_multifit_linear_alloc(problem->count, count))};
    s.problem.whitening = NULL;
    for (size_t j = 0; j < count; j++) {
        if (isnan(problem->model->start[j]) && problem->model->linear[j])
            s.solved[s.solved_count++] = j;
        s.guessed_count += isnan(problem->model->start[j]) && !problem->model->linear[j];
    }
    candidate best = {INFINITY, {0}}, finalists[FINALISTS];
    for (int any_sign = 0; any_sign <= (s.guessed_count > 0); any_sign++) {
        find_finalists(&s, any_sign, finalists);
        for (candidate *c = finalists; c < finalists + FINALISTS && isfinite(c->chi2); c++) {
            descend(&s.problem, c);
            if (problem->whitening)
                descend(problem, c);
            best = is_better(c, &best, count) ? *c : best;
        }
    }
    gsl_multifit_linear_free(s.work);
    gsl_vector_free(s.residuals);
    gsl_matrix_free(s.jacobian);
    memcpy(parameters, best.parameters, count * sizeof *parameters);
    return best.chi2;
}
