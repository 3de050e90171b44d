/* Changes of the links that keep the action. */
#ifndef LQ_GAUGE_TRANSFORM_H
#define LQ_GAUGE_TRANSFORM_H

#include "field/su3_field.h"

/* U_mu(x) becomes g(x) U_mu(x) g(x + mu)^+. Both fields have one precision. */
LQ_CHECKED lq_error lq_transform_links(lq_su3_field *links, const lq_su3_field *g);

/* Multiplies the links U_mu at x_mu = 0 by exp(2 pi i thirds[mu] / 3), which turns the loops that
 * wind round that direction. */
LQ_CHECKED lq_error lq_flip_centre(lq_su3_field *links, const int thirds[LQ_DIRECTIONS]);

#endif
