/* Maximises the gauge-fixing functional by Fourier-accelerated conjugate gradient. */
#ifndef LQ_GAUGE_ASCENT_H
#define LQ_GAUGE_ASCENT_H

#include "gauge/orbit.h"

/* Work space and Fourier plans for one lattice and gauge. */
typedef struct lq_ascent lq_ascent;

/* The bytes that it takes on the lattice's device. */
size_t lq_ascent_size(const lq_lattice *lattice);

/* The caller frees it even if this fails. */
LQ_CHECKED lq_error lq_ascent_create(const lq_lattice *lattice, lq_gauge gauge, lq_ascent **ascent);
void lq_ascent_free(lq_ascent *ascent);

/* Goes on to the goal, or until it stalls, and leaves the condition measured. */
LQ_CHECKED lq_error lq_ascend(lq_ascent *ascent, lq_orbit *orbit, lq_orbit_goal goal);

#endif
