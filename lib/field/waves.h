/* Eight reals per site, paired into complex numbers and laid out for Fourier transforms. Kernels
 * fill and read them through kernels/waves.h. */
#ifndef LQ_FIELD_WAVES_H
#define LQ_FIELD_WAVES_H

#include "device/fft.h"
#include "kernels/gauge/spectrum.h"

/* All zero is no field, which may be freed. */
typedef struct {
    const lq_lattice *lattice;
    lq_precision precision;
    int directions; /* that are transformed: 4, or the 3 of space */
    lq_wave_array array;
    lq_fft *in_space, *in_time;
} lq_waves;

LQ_CHECKED lq_error lq_waves_create(const lq_lattice *lattice, lq_precision precision,
                                    int directions, int fields, lq_waves *waves);
void lq_waves_free(lq_waves *waves);

LQ_CHECKED lq_error lq_waves_transform(const lq_waves *waves, bool forward);

/* Applies the inverse of minus the Laplacian, without its constant modes. The lattice's sum i is
 * then the product of the old and the new field i; with three directions, slice by slice. */
LQ_CHECKED lq_error lq_waves_invert_laplacian(const lq_waves *waves);

#endif
