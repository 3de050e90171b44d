/* Which links of one direction may be updated together: those that share no loop of the action. */
#ifndef LQ_GAUGE_COLOURING_H
#define LQ_GAUGE_COLOURING_H

#include "gauge/action.h"

/* The fewest colours for each direction. If there are none, the usage error names extents that
 * work. */
LQ_CHECKED lq_error lq_find_colourings(const lq_action *action, lq_extents extents,
                                       lq_colouring colourings[LQ_DIRECTIONS]);

#endif
