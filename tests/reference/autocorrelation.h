/* Wolff's analysis, written straight from its formulae in a time of N^2. */
#ifndef LQ_REFERENCE_AUTOCORRELATION_H
#define LQ_REFERENCE_AUTOCORRELATION_H

typedef struct {
    int chain, time;
    double value;
} reference_row;

typedef struct {
    double mean, error, tau_int, tau_int_error;
    int window;
} reference_analysis;

/* The rows are in order. `lags` is half the longest chain's length. */
reference_analysis reference_gamma_method(const reference_row *rows, int count, int lags,
                                          double s_factor, double tau_exp);

/* The next value of a series with variance 1, from drand48. */
double reference_ar1_step(double last, double tau_int);

#endif
