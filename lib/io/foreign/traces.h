/* The plaquette and link trace that foreign headers carry. Other codes take them from the links
 * exactly as stored, third row included, which lq's own fields do not hold. */
#ifndef LQ_IO_FOREIGN_TRACES_H
#define LQ_IO_FOREIGN_TRACES_H

#include "io/record.h"

typedef struct {
    double plaquette, link_trace; /* 1 for unit links */
} lq_stored_traces;

/* The same bits for any number of threads. */
lq_stored_traces lq_traces_as_stored(lq_shape shape, const void *links);

#endif
