/* The table of lq-gen --log: rows after every update. */
#ifndef LQ_JOB_UPDATE_LOG_H
#define LQ_JOB_UPDATE_LOG_H

#include "job/measure.h"
#include "job/sampler.h"

/* `path` is NULL for standard output. A resumable log is written to PATH.part. If it `continues`
 * a run that was stopped, it keeps that run's rows up to the configuration in `header`. */
LQ_CHECKED lq_error lq_open_update_log(const char *path, bool resumable, bool continues,
                                       const lq_header *header, lq_table *log);

LQ_CHECKED lq_error lq_log_update(lq_table *log, const lq_sampler *sampler,
                                  const lq_su3_field *links, const lq_header *header);

#endif
