/* The gradient flow, by Luescher's third-order Runge-Kutta scheme. */
#ifndef LQ_GAUGE_FLOW_H
#define LQ_GAUGE_FLOW_H

#include "gauge/action.h"

/* Beyond this, even the Wilson flow of a smooth field is unstable. */
#define LQ_LONGEST_FLOW_STEP 0.15

typedef struct {
    lq_action_name action; /* LQ_WILSON or LQ_SYMANZIK */
    double step;           /* the longest, or with a tolerance the first */
    double tolerance;      /* on the error of any link in one step; NaN for fixed steps */
} lq_flow_settings;

/* All zero is no flow, which may be freed. */
typedef struct {
    lq_flow_settings settings;
    lq_action action;
    lq_su3_field next, start;
    void *z, *rough_z;
    uint64_t steps; /* so far, rejected ones too */
} lq_flow;

/* A usage error if fixed steps would be unstable. */
LQ_CHECKED lq_error lq_flow_create(const lq_flow_settings *settings, const lq_su3_field *links,
                                   lq_flow *flow);
void lq_flow_free(lq_flow *flow);

/* Flows on for exactly `duration`. The field's data may move. */
LQ_CHECKED lq_error lq_flow_on(lq_flow *flow, lq_su3_field *links, double duration);

#endif
