/* Private to lib/io/foreign: what the XML before a LIME record of binary data says about it. */
#ifndef LQ_IO_FOREIGN_LIME_LAYOUT_H
#define LQ_IO_FOREIGN_LIME_LAYOUT_H

#include "io/foreign/lime.h"
#include "io/foreign/words.h"
#include "io/record.h"

/* All zero says nothing. */
typedef struct {
    bool has_extents, has_precision, has_kind;
    lq_shape shape;
    bool foreign_kind; /* neither a gauge field nor a spinor, but `datatype` */
    lq_word datatype;
} lq_lime_layout;

/* Updates the layout from the notes. What they leave out holds on from the data before. */
LQ_CHECKED lq_error lq_read_lime_layout(const lq_notes *notes, lq_lime_layout *layout);

/* The shape of `size` bytes of data, where `given` is the extents from -L, or NULL. */
LQ_CHECKED lq_error lq_lime_shape(const lq_lime_layout *layout, const lq_extents *given,
                                  bool is_ildg, uint64_t size, lq_shape *shape);

#endif
