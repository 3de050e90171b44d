/* Private to lib/io: a thread that does one job at a time behind its owner's back. */
#ifndef LQ_IO_WORKER_H
#define LQ_IO_WORKER_H

#include "core/error.h"

typedef struct lq_worker lq_worker;

LQ_CHECKED lq_error lq_worker_new(lq_error (*job)(void *state), void *state, lq_worker **worker);

/* Between these two calls the state belongs to the job. Waiting gives the job's error, or NULL if
 * none was started. */
void lq_worker_start(lq_worker *worker);
LQ_CHECKED lq_error lq_worker_wait(lq_worker *worker);

/* Frees the worker, which may be NULL, and calls `release` on its state unless that is NULL. A job
 * that is still running, perhaps waiting for input, is not waited for: both follow when it ends. */
void lq_worker_free(lq_worker *worker, void (*release)(void *state));

#endif
