/* The two tables of lq-svd. */
#ifndef LQ_JOB_SVD_TABLE_H
#define LQ_JOB_SVD_TABLE_H

#include "io/header.h"
#include "io/table.h"
#include "linalg/svd.h"

typedef struct {
    lq_table table;
    bool summary;          /* a row for each matrix, not for each value */
    bool double_double;    /* 32 digits */
    double rank_tolerance; /* NaN for the longer side times the precision's epsilon */
    size_t matrices;       /* so far */
} lq_svd_table;

void lq_start_svd_table(lq_svd_table *table, const lq_header *header);
LQ_CHECKED lq_error lq_add_to_svd_table(lq_svd_table *table, const lq_matrix *a,
                                        const lq_singular_value *values);

#endif
