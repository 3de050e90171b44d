#ifndef LQ_KERNELS_GAUGE_CLOVER_H
#define LQ_KERNELS_GAUGE_CLOVER_H

#include "kernels/gauge/loops.h"

/* With C the algebra part of a plane's four leaves: tr C^2 over the six planes, and
 * tr (C_xy C_zt + C_yz C_xt + C_zx C_yt). */
LQ_DECLARE_KERNEL(clover_sums, lq_loop_arguments);

#endif
