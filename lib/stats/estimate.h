/* A quantity's error, and the reasons to doubt it. */
#ifndef LQ_STATS_ESTIMATE_H
#define LQ_STATS_ESTIMATE_H

#include "stats/quantity.h"

typedef enum { LQ_GAMMA_METHOD, LQ_JACKKNIFE, LQ_BOOTSTRAP } lq_error_method;

typedef struct {
    int method; /* an lq_error_method */
    double s_factor, tau_exp;
    uint64_t bin; /* 0 to follow the autocorrelation */
    uint64_t resamples, seed;
} lq_error_options;

/* A chain of this many tau_int gives a sound error. */
enum { LQ_LEAST_TAUS = 50 };

typedef enum {
    LQ_DOUBT_NO_VALUE,
    LQ_DOUBT_NO_ERROR,
    LQ_DOUBT_TOO_SHORT,
    LQ_DOUBT_UNTHERMALISED,
    LQ_DOUBT_CHAINS_DISAGREE,
    LQ_DOUBT_SHORT_BINS,
    LQ_DOUBTS
} lq_doubt;

/* What cannot be known is NaN. */
typedef struct {
    double value, error, tau_int, tau_int_error;
    double window; /* or the length of a bin */
    size_t rows;
    int64_t stride;        /* the configurations in one unit of tau_int and window */
    bool chains_are_short; /* so fluctuations are about the common mean, not each chain's */
    bool doubt[LQ_DOUBTS];
    size_t samples_to_drop; /* from each chain, if its start has not thermalised */
} lq_estimate;

lq_estimate lq_estimate_of(const lq_ensemble *ensemble, const lq_quantity *quantity,
                           const lq_error_options *options);

#endif
