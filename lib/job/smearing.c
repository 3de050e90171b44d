#include "job/smearing.h"

#include "core/text.h"
#include "gauge/condition.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const lq_flow_action_names[] = {"wilson", "symanzik", NULL};

double lq_tidy_time(double time)
{
    return lq_rounded(time, 12);
}

static void append_step(lq_header *header, const char *key, const char *value)
{
    const char *old = lq_header_get(header, "smearing");
    char *steps = lq_format("%s%s%s=%s", old ? old : "", old ? "," : "", key, value);
    lq_header_set(header, "smearing", "%s", steps);
    free(steps);
}

/* Not with `flow_action`, which a name could then owe to this flow or to the next. */
static void end_flow(lq_header *header)
{
    const char *key = lq_recorded_flow_action(header) == LQ_SYMANZIK ? "symanzik_flow" : "flow";
    if (lq_header_get(header, "flow"))
        append_step(header, key, lq_header_get(header, "flow"));
    lq_header_remove(header, "flow");
    lq_header_remove(header, "flow_action");
}

/* Fixing and then smearing gives other links than the reverse order, and in no gauge. */
static void forget_gauge_condition(lq_header *header)
{
    for (const char *const *gauge = lq_gauge_names; *gauge; gauge++)
        if (lq_header_is(header, "gauge", *gauge))
            lq_header_set(header, "gauge", "smeared_%s", *gauge);
    lq_header_remove(header, "functional");
    lq_header_remove(header, "theta");
}

void lq_note_smearing(lq_header *header, const lq_smearing *smearing)
{
    static const char *const keys[][2] = {
        {"ape", "spatial_ape"}, {"stout", "spatial_stout"}, {"hyp", "spatial_hyp"}};
    char *value = NULL;
    for (int i = 0; i < (smearing->kind == LQ_HYP ? 3 - smearing->spatial : 1); i++)
        lq_append(&value, "%s%s", i ? ":" : "", lq_real_text(smearing->weights[i]).text);
    lq_append(&value, "x%" PRIu64, smearing->steps);
    end_flow(header);
    append_step(header, keys[smearing->kind][smearing->spatial], value);
    forget_gauge_condition(header);
    free(value);
}

lq_action_name lq_recorded_flow_action(const lq_header *header)
{
    return lq_header_is(header, "flow_action", "symanzik") ? LQ_SYMANZIK : LQ_WILSON;
}

lq_error lq_recorded_flow_time(const lq_header *header, double *time)
{
    *time = 0;
    if (lq_header_get(header, "flow"))
        LQ_TRY(lq_header_get_real(header, "flow", time));
    return *time >= 0 ? NULL : lq_fail(LQ_FAILURE, "the header's flow time is negative");
}

lq_error lq_note_flow(lq_header *header, lq_action_name action, double duration)
{
    double time;
    if (action != lq_recorded_flow_action(header))
        end_flow(header);
    LQ_TRY(lq_recorded_flow_time(header, &time));
    lq_header_set(header, "flow", "%s", lq_real_text(lq_tidy_time(time + duration)).text);
    if (action != LQ_WILSON)
        lq_header_set(header, "flow_action", "%s", lq_flow_action_names[action]);
    forget_gauge_condition(header);
    return NULL;
}
