/* The error of a mean from its autocorrelation function: Wolff's Gamma method (hep-lat/0306017)
 * as pyerrors applies it, with the tail of Schaefer, Sommer and Virotta (arXiv:1009.5228). */
#ifndef LQ_STATS_GAMMA_H
#define LQ_STATS_GAMMA_H

#include "stats/timeline.h"

typedef struct {
    double s_factor; /* 0 ignores autocorrelation */
    double tau_exp;  /* above 0 for a tail */
    size_t least_window;
} lq_gamma_options;

/* Times are in strides of the timeline. */
typedef struct {
    double error, variance, tau_int, tau_int_error;
    size_t window;
    bool window_is_cut; /* by the chain's length, before the rule chose one */
} lq_gamma;

/* `delta` holds a fluctuation for each of at least two rows. */
lq_gamma lq_gamma_method(const lq_timeline *timeline, const double *delta,
                         lq_gamma_options options);

#endif
