/* The measurements that work on a smoothed copy of the field, or give a row for each distance. */
#ifndef LQ_JOB_MEASURE_LOOPS_H
#define LQ_JOB_MEASURE_LOOPS_H

#include "job/flow_request.h"
#include "job/rows.h"

typedef struct {
    uint64_t max_r, max_t; /* 0 is half the extent */
    lq_smearing smearing;  /* before Wilson loops; it may have no steps */
} lq_loop_request;

/* From the field's own flow time up to that of the request, at the multiples of `every`. */
LQ_CHECKED lq_error lq_measure_flow(const lq_subject *subject, const lq_flow_request *request,
                                    double every);

LQ_CHECKED lq_error lq_measure_wilson_loops(const lq_subject *subject,
                                            const lq_loop_request *request);
LQ_CHECKED lq_error lq_measure_polyakov_correlator(const lq_subject *subject,
                                                   const lq_loop_request *request);

#endif
