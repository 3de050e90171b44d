/* A gauge field in host memory, in the canonical order of the stream: sites with x fastest, then
 * the directions x, y, z, t, the rows, the three columns, and real before imaginary part. */
#ifndef LQ_FIELD_LINKS_H
#define LQ_FIELD_LINKS_H

#include "core/precision.h"
#include "field/extents.h"

typedef struct {
    lq_extents extents;
    lq_precision precision;
    int rows;     /* stored per link: 2 or 3 */
    bool foreign; /* not made by lq, so projected onto SU(3) before it is computed with */
    void *data;   /* not owned */
} lq_links;

static inline size_t lq_links_size(const lq_links *links)
{
    return lq_volume(links->extents) * LQ_DIRECTIONS * (size_t)links->rows * 6 *
           lq_real_size(links->precision);
}

#endif
