/* Work on Fourier transforms of fields of eight reals, where a site stands for a momentum. */
#ifndef LQ_KERNELS_GAUGE_SPECTRUM_H
#define LQ_KERNELS_GAUGE_SPECTRUM_H

#include "kernels/launch.h"

enum { LQ_WAVES_PER_SITE = 4, LQ_MAX_WAVE_FIELDS = 4 };

/* Complex numbers, [t][field][LQ_WAVES_PER_SITE][block], where a block starts with [z][y][x]. */
typedef struct {
    void *data;
    uint32_t block;
    int fields;
} lq_wave_array;

typedef struct {
    lq_wave_array waves;
    int directions; /* that were transformed: 4, or the 3 of space */
    const void *links;
    int mu;
    double *power; /* one number per site, in canonical order */
} lq_spectrum_arguments;

/* Divides by p^2 and by the transform's volume, drops p = 0, and sums old times new for each field.
 */
LQ_DECLARE_KERNEL(divide_by_laplacian, lq_spectrum_arguments);

/* Sets the waves to the gauge potential in direction mu. */
LQ_DECLARE_KERNEL(take_potential, lq_spectrum_arguments);

/* Adds the squared norm of the waves to `power`. */
LQ_DECLARE_KERNEL(add_power, lq_spectrum_arguments);

#endif
