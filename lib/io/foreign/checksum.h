/* The checksums of the foreign formats. formats/foreign.md defines them. */
#ifndef LQ_IO_FOREIGN_CHECKSUM_H
#define LQ_IO_FOREIGN_CHECKSUM_H

#include "io/record.h"

/* Sites that are moved at a time: they stay in a core's cache through all the steps. */
enum { LQ_BLOCK_SITES = 512 };

/* Both sums start at 0. NERSC has only the first. */
typedef struct {
    enum { LQ_NO_CHECKSUM, LQ_NERSC_CHECKSUM, LQ_MILC_CHECKSUM, LQ_SCIDAC_CHECKSUM } kind;
    uint32_t a, b;
} lq_checksum;

/* Adds a part of a field: the `size` bytes from `offset` on. SciDAC wants them as the file stores
 * them; the others in this machine's byte order. */
void lq_checksum_add(lq_checksum *sum, lq_shape shape, const uint8_t *part, size_t offset,
                     size_t size);

/* Adds the sums of other sites. */
void lq_checksum_join(lq_checksum *sum, lq_checksum part);

#endif
