/* How a field's header records its smearing: `smearing` lists the steps as "key=value,...", and a
 * flow that came last stands apart, in `flow` and `flow_action`, so that it can go on. */
#ifndef LQ_JOB_SMEARING_H
#define LQ_JOB_SMEARING_H

#include "gauge/flow.h"
#include "gauge/smear.h"
#include "io/header.h"

/* "wilson", "symanzik", NULL */
extern const char *const lq_flow_action_names[];

void lq_note_smearing(lq_header *header, const lq_smearing *smearing);

/* The action of the flow that came last, or Wilson's; and its time, or 0. */
lq_action_name lq_recorded_flow_action(const lq_header *header);
LQ_CHECKED lq_error lq_recorded_flow_time(const lq_header *header, double *time);

LQ_CHECKED lq_error lq_note_flow(lq_header *header, lq_action_name action, double duration);

/* Without the digits that sums and multiples of decimal times gain by rounding. */
double lq_tidy_time(double time);

#endif
