/* Whether the numbers of a field are what they must be: a checksum also holds over NaNs. */
#ifndef LQ_IO_INSPECT_H
#define LQ_IO_INSPECT_H

#include "io/bytes.h"
#include "io/link.h"

/* Counts of links, or of a spinor's sites. All zero is nothing found. */
typedef struct {
    uint64_t faulty, first_faulty;
    uint64_t negated, zero;     /* among the t links of the last time slice */
    double link[LQ_LINK_REALS]; /* the first faulty one */
} lq_findings;

/* Looks at the whole sites in a part of a payload: the `size` bytes from `offset` on. */
lq_findings lq_inspect(lq_shape shape, const void *part, size_t offset, size_t size);
void lq_add_findings(lq_findings *total, const lq_findings *part);

/* The whole payload, on several threads. */
lq_findings lq_inspect_all(lq_shape shape, const void *payload);

/* The error that names the first fault, if there is one. */
LQ_CHECKED lq_error lq_refuse_faults(const lq_findings *findings, lq_shape shape);

typedef enum { LQ_PERIODIC, LQ_ANTIPERIODIC, LQ_OPEN } lq_boundary;

/* What the last time slice of a wholly inspected field says, unless there is a fault. */
LQ_CHECKED lq_error lq_judge(const lq_findings *findings, lq_shape shape, lq_boundary *boundary);

/* Negates the t links of the last time slice. */
void lq_flip_boundary(lq_shape shape, void *payload);

/* Whether `size` bytes, at any alignment, start with two orthonormal rows. */
bool lq_starts_with_link(const uint8_t *bytes, size_t size, lq_precision precision,
                         lq_byte_order order);

#endif
