/* Changes the precision of a field or the rows of its links. Numbers are widened exactly or rounded
 * to nearest, and never projected. */
#ifndef LQ_IO_RESHAPE_H
#define LQ_IO_RESHAPE_H

#include "io/record.h"

/* Puts `count` links of a payload, from link `first` on, at `result`. */
void lq_reshape_links(lq_shape from, const void *payload, size_t first, size_t count, lq_shape to,
                      void *result);

/* `spare` is work space. */
LQ_CHECKED lq_error lq_reshape(lq_record *record, lq_record *spare, lq_shape from, lq_shape to);

static inline bool lq_same_site_shape(lq_shape a, lq_shape b)
{
    return a.precision == b.precision && a.rows == b.rows;
}

#endif
