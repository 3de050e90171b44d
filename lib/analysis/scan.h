/* --reweight: every quantity at other values of beta, and the peaks of those that were defined. */
#ifndef LQ_ANALYSIS_SCAN_H
#define LQ_ANALYSIS_SCAN_H

#include "analysis/results.h"

typedef struct {
    double *values; /* ascending; the caller frees them, also after an error */
    size_t count;
} lq_betas;

/* A list of numbers and of ranges FIRST:LAST:STEP. */
LQ_CHECKED lq_error lq_parse_betas(const char *text, lq_betas *betas);

LQ_CHECKED lq_error lq_add_reweighted(lq_results *results, const lq_catalog *plain, lq_betas betas);

#endif
