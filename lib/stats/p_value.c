#include "stats/p_value.h"

#include "core/memory.h"

#include <complex.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_integration.h>
#include <math.h>

enum { MOST_INTERVALS = 200 };

/* The inverse Laplace transform runs along a ray from the saddle point, at 60 degrees, on which
 * the integrand falls off exponentially and hardly oscillates. */
typedef struct {
    const double *weight;
    size_t count;
    double chi2, origin, unit;
} contour;

static double integrand(double distance, void *context)
{
    const contour *c = context;
    double complex direction = c->unit * cexp(I * M_PI / 3), s = c->origin + distance * direction;
    double complex exponent = -s * c->chi2;
    for (size_t i = 0; i < c->count; i++)
        exponent -= clog(1 - 2 * c->weight[i] * s) / 2;
    return cimag(cexp(exponent) * direction / s) / M_PI;
}

/* The sum's mean (power 1), or half its variance (2), under the distribution tilted by exp(s x). */
static double tilted(const contour *c, double s, int power)
{
    double sum = 0;
    for (size_t i = 0; i < c->count; i++)
        sum += pow(c->weight[i] / (1 - 2 * c->weight[i] * s), power);
    return sum;
}

double lq_p_value(const double *weight, size_t count, double chi2)
{
    contour c = {.weight = weight, .count = count, .chi2 = chi2};
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, weight[i]);
    if (largest == 0 || chi2 <= 1e-30 * largest)
        return largest == 0 ? NAN : 1;
    double low = -(double)count / chi2, high = 1 / (2 * largest);
    for (int step = 0; step < 200; step++)
        *(tilted(&c, (low + high) / 2, 1) < chi2 ? &low : &high) = (low + high) / 2;
    /* Clear of the pole at 0, whose residue is 1. */
    double clearance = 0.5 / sqrt(2 * tilted(&c, 0, 2));
    c.origin = fabs(low) < clearance ? -clearance : low;
    c.unit = 1 / sqrt(2 * tilted(&c, c.origin, 2));

    gsl_set_error_handler_off();
    gsl_integration_workspace *work = lq_allocated(gsl_integration_workspace_alloc(MOST_INTERVALS));
    double integral, uncertainty;
    gsl_integration_qagiu(&(gsl_function){integrand, &c}, 0, 0, 1e-10, MOST_INTERVALS, work,
                          &integral, &uncertainty);
    gsl_integration_workspace_free(work);
    return fmin(1, fmax(0, integral + (c.origin < 0)));
}
