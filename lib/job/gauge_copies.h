/* lq-gaugefix's work on a stream: the copies of each field, the choice among them, and the log. */
#ifndef LQ_JOB_GAUGE_COPIES_H
#define LQ_JOB_GAUGE_COPIES_H

#include "core/command.h"
#include "gauge/fix.h"

typedef enum { LQ_KEEP_BEST, LQ_KEEP_FIRST_AND_BEST, LQ_KEEP_ALL } lq_keep;

typedef struct {
    lq_fix_settings settings; /* of the watcher, only `every` */
    uint64_t copies;
    lq_keep keep;
    bool flips;
    const char *transform_out, *log; /* or NULL */
} lq_copy_plan;

LQ_CHECKED lq_error lq_fix_stream(lq_command *command, const lq_copy_plan *plan);

#endif
