/* A read in two steps, so that threads which take turns at a source can copy side by side. */
#ifndef LQ_IO_INTAKE_H
#define LQ_IO_INTAKE_H

#include "io/source.h"

typedef struct lq_intake lq_intake;

/* For the threads of one OpenMP team. */
LQ_NEVER_NULL lq_intake *lq_intake_new(lq_source *source, int threads);
void lq_intake_free(lq_intake *intake);

/* As lq_source_read, but the bytes are all there only once the same thread has called
 * lq_intake_collect, which does not touch the source. */
LQ_CHECKED lq_error lq_intake_claim(lq_intake *intake, void *bytes, size_t size);
LQ_CHECKED lq_error lq_intake_collect(lq_intake *intake);

#endif
