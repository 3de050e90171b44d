/* What a kernel on a batch of spinors is written in, beyond backend.h. -DLQ_HALF_PRECISION, with
 * -DLQ_SINGLE_PRECISION, selects 16-bit storage. Both back ends give:
 *
 *   load_dozen, store_dozen, load_step, store_step   in any precision, on the parity of the field
 *   fetch   a hint that all of a site's dozens will soon be needed
 *   number_of   what a loaded dozen holds
 *   sum_of_numbers   a number of one dozen, plus or minus one of another
 *   larger, magnitude, reciprocal
 *   LQ_BATCH_KERNEL(name, width)   the launcher, on one parity, for the function
 *       name(arguments, x, first, width, sums), which works on `width` members from number
 *       `first` on. The arguments have a `count` of members; it must store nothing for others
 *   LQ_BATCH_SUM_KERNEL(name, width)   the same for one that gives a term for each member
 *   LQ_TABLE_KERNEL(name)   the same for name(arguments, x, row, sums), which adds to the sums
 *       in one row of a table. The arguments have an lq_table_of_sums `table`
 */
#ifndef LQ_KERNELS_BACKEND_BATCH_H
#define LQ_KERNELS_BACKEND_BATCH_H

#include "kernels/backend/backend.h"
#include "kernels/fermion/launch.h"

#if defined LQ_HALF_PRECISION
#define STORED LQ_HALF
#undef LQ_LAUNCHER
#define LQ_LAUNCHER(name, device) lq_##name##_##device##_half
#elif defined LQ_SINGLE_PRECISION
#define STORED LQ_SINGLE
#else
#define STORED LQ_DOUBLE
#endif

#define LQ_BATCH_KERNEL(name, width) BATCH_LAUNCHER(name, width, false)
#define LQ_BATCH_SUM_KERNEL(name, width) BATCH_LAUNCHER(name, width, true)

#ifdef __CUDACC__
#include "kernels/backend/cuda_batch.cuh"
#include "kernels/backend/cuda_dozen.cuh"
#include "kernels/backend/cuda_table.cuh"
#else
#include "kernels/backend/cpu_batch.h"
#include "kernels/backend/cpu_dozen.h"
#include "kernels/backend/cpu_table.h"
#endif

LQ_INLINE void load_numbers(dozens d, int slot, site x, real values[LQ_DOZEN])
{
    dozen loaded = load_dozen(d, slot, x);
    FOR_DOZEN (i)
        values[i] = number_of(&loaded, i);
}

#endif
