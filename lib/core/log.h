/* Messages on standard error: one line each, after the tool's name. Safe from any thread. */
#ifndef LQ_CORE_LOG_H
#define LQ_CORE_LOG_H

#include "core/error.h"

typedef enum { LQ_QUIET, LQ_NORMAL, LQ_VERBOSE } lq_verbosity;

void lq_set_verbosity(lq_verbosity verbosity);

LQ_PRINTF(1) void lq_message(const char *format, ...); /* always */
LQ_PRINTF(1) void lq_warning(const char *format, ...); /* always, after "warning: " */
LQ_PRINTF(1) void lq_notice(const char *format, ...);  /* unless -q */
LQ_PRINTF(1) void lq_detail(const char *format, ...);  /* with -v */

/* A line that is redrawn a few times a second, on a terminal only. Cheap to call often. */
LQ_PRINTF(1) void lq_progress(const char *format, ...);
void lq_erase_progress(void);

/* Seconds on a monotonic clock. For reports only: no result may depend on it. */
double lq_seconds(void);

#endif
