/* Actions as text: a line "COEFFICIENT STEP..." for each shape. lq-gen(1) has the rules. */
#ifndef LQ_GAUGE_ACTION_TEXT_H
#define LQ_GAUGE_ACTION_TEXT_H

#include "gauge/action.h"

/* Lines end in a line feed or a semicolon. An error names the line. */
LQ_CHECKED lq_error lq_parse_shapes(const char *text, lq_shapes *shapes);

/* On one line, which the caller frees. */
LQ_NEVER_NULL char *lq_shapes_text(const lq_shapes *shapes);

#endif
