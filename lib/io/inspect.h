/* Whether the numbers of a field are what they must be: a checksum also holds over NaNs. */
#ifndef LQ_IO_INSPECT_H
#define LQ_IO_INSPECT_H

#include "io/bytes.h"
#include "io/record.h"

/* Counts of links, or of a spinor's sites. All zero is nothing found. */
typedef struct {
    uint64_t faulty, first_faulty;
    uint64_t negated, zero; /* among the t links of the last time slice */
} lq_findings;

/* Looks at the whole sites in `size` bytes from `offset`. Parts may come in any order. */
lq_findings lq_inspect(lq_shape shape, const void *payload, size_t offset, size_t size);
void lq_add_findings(lq_findings *total, lq_findings part);

/* So many faults that there is no use in reading on to the checksum. */
static inline bool lq_is_hopeless(lq_findings findings)
{
    return findings.faulty > 1 << 16;
}

/* The error that names the first fault, if there is one. */
LQ_CHECKED lq_error lq_refuse_faults(lq_findings findings, lq_shape shape, const void *payload);

typedef enum { LQ_PERIODIC, LQ_ANTIPERIODIC, LQ_OPEN } lq_boundary;

/* For a field that was inspected in full: what its last time slice says, unless there is a fault.
 */
LQ_CHECKED lq_error lq_judge(lq_findings findings, lq_shape shape, const void *payload,
                             lq_boundary *boundary);

/* Negates the t links of the last time slice. */
void lq_flip_boundary(lq_shape shape, void *payload);

/* Whether `size` bytes, at any alignment, start with two orthonormal rows. */
bool lq_starts_with_link(const uint8_t *bytes, size_t size, lq_precision precision,
                         lq_byte_order order);

#endif
