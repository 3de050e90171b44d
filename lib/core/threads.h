#ifndef LQ_CORE_THREADS_H
#define LQ_CORE_THREADS_H

/* The stages of a pipeline share the cores, so an idle OpenMP thread must soon sleep. This runs
 * before main and before libgomp reads its settings; the user's own settings win. */
void lq_limit_spinning(void);

#endif
