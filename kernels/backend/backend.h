/* What a kernel is written in. Include it first. -DLQ_SINGLE_PRECISION selects single precision,
 * and nvcc the GPU. Both back ends give:
 *
 *   real, mask, word   a number, a comparison's result and 32 bits for each of LQ_LANES sites
 *   splat, choose, any, root, inverse_root, logarithm, sine_cosine_of_turns, to_real
 *   site               LQ_LANES sites, with ahead, behind and site_number
 *   load_reals, store_reals, place_in_field, lane_of, set_lane
 *   LQ_KERNEL(name)    the launcher for the function `name`
 *   LQ_LINK_KERNEL(name)   the same for a function of a site and a direction, on all sites
 *   LQ_STAR_KERNEL(name, first, second, reals)   for two functions of an even site and one of its
 *                      LQ_ARMS links. `first` runs for all arms before `second` does, and they
 *                      share a board of so many reals, LQ_BOARD_STRIDE apart
 *   LQ_STAR_UPDATE_KERNEL(name, first, then, kept, reals)   the same for the stars of the
 *                      arguments' `colour`. `then` runs in a round for each direction, and each
 *                      arm has a value of the type `kept` to itself
 *   LQ_COLOUR_KERNEL(name)   the same for the sites of the arguments' `colour` in their
 *                      `colouring`; on a CPU, the function must mask the other lanes
 *   LQ_SUM_KERNEL(name, sums)   the same for one that gives terms to add up
 *   LQ_REDUCING_KERNEL(name, sums, maxima)   and, after those, positive ones to find the largest of
 *
 * Masks combine with & and |. Constants go through splat, or are integers. */
#ifndef LQ_KERNELS_BACKEND_BACKEND_H
#define LQ_KERNELS_BACKEND_BACKEND_H

#include "kernels/launch.h"

#ifdef LQ_SINGLE_PRECISION
typedef float scalar;
#define LQ_LAUNCHER(name, device) lq_##name##_##device##_single
#else
typedef double scalar;
#define LQ_LAUNCHER(name, device) lq_##name##_##device##_double
#endif

enum { LQ_ARMS = 2 * LQ_DIRECTIONS };

#define LQ_SUM_KERNEL(name, sums) LQ_REDUCING_KERNEL(name, sums, 0)

#ifdef __CUDACC__
#include "kernels/backend/cuda_launch.cuh"
#include "kernels/backend/cuda_star.cuh"
#else
#include "kernels/backend/cpu_launch.h"
#endif

#endif
