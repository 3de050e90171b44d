/* The two passes of an iteration of Fourier-accelerated conjugate gradient: gauge/ascent.c. */
#ifndef LQ_KERNELS_GAUGE_ASCENT_H
#define LQ_KERNELS_GAUGE_ASCENT_H

#include "kernels/gauge/fix.h"
#include "kernels/gauge/spectrum.h"

/* z = keep z + take waves;  move = back s;  s = z + beta s;  move += step s */
typedef struct {
    double keep, take, back, beta, step;
} lq_ascent_step;

enum { LQ_PRECONDITIONED, LQ_SEARCH, LQ_ASCENT_SLOTS };

typedef struct {
    lq_orbit_fields orbit;
    void *vectors;               /* z and s */
    lq_wave_array waves;         /* single precision */
    const lq_ascent_step *steps; /* one for each time slice */
} lq_ascent_arguments;

/* Sets the waves to Delta. Sums as gauge_condition does, and Delta times z and times s. */
enum { LQ_SUM_DELTA_Z = LQ_SUM_TRACE + 1, LQ_SUM_DELTA_S };
LQ_DECLARE_KERNEL(gauge_gradient, lq_ascent_arguments);

/* Updates z and s, and multiplies g by exp(-i move). */
LQ_DECLARE_KERNEL(ascend_gauge, lq_ascent_arguments);

#endif
