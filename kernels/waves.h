/* Access to the arrays of field/waves.h, which are in the order that Fourier transforms need. */
#ifndef LQ_KERNELS_WAVES_H
#define LQ_KERNELS_WAVES_H

#include "kernels/algebra.h"
#include "kernels/gauge/spectrum.h"

#include <stdalign.h>

typedef struct {
    alignas(2 * sizeof(float)) float re;
    float im;
} single_pair;

typedef struct {
    alignas(2 * sizeof(double)) double re;
    double im;
} double_pair;

/* Of a site's first complex number; the others follow at distances of one block. */
LQ_INLINE size_t place_in_waves(lq_wave_array waves, int field, site x, word t, word number,
                                int lane)
{
    uint32_t slice = word_lane(t, lane);
    uint32_t within = word_lane(number, lane) - slice * x.lattice->stride[LQ_TIME];
    return ((size_t)slice * waves.fields + field) * LQ_WAVES_PER_SITE * waves.block + within;
}

/* `size` is that of the array's reals, and a constant. */
LQ_INLINE algebra load_waves(lq_wave_array waves, int field, size_t size, site x)
{
    word t = coordinate(x, LQ_TIME), number = site_number(x);
    algebra h = algebra_zero();
    LQ_UNROLL
    for (int lane = 0; lane < LQ_LANES; lane++) {
        size_t at = place_in_waves(waves, field, x, t, number, lane);
        LQ_UNROLL
        for (int a = 0; a < ALGEBRA_REALS; a += 2, at += waves.block) {
            if (size == sizeof(float)) {
                single_pair z = ((const single_pair *)waves.data)[at];
                set_lane(&h.c[a], lane, z.re);
                set_lane(&h.c[a + 1], lane, z.im);
            } else {
                double_pair z = ((const double_pair *)waves.data)[at];
                set_lane(&h.c[a], lane, (scalar)z.re);
                set_lane(&h.c[a + 1], lane, (scalar)z.im);
            }
        }
    }
    return h;
}

LQ_INLINE void store_waves(lq_wave_array waves, int field, size_t size, site x, algebra h)
{
    word t = coordinate(x, LQ_TIME), number = site_number(x);
    LQ_UNROLL
    for (int lane = 0; lane < LQ_LANES; lane++) {
        size_t at = place_in_waves(waves, field, x, t, number, lane);
        LQ_UNROLL
        for (int a = 0; a < ALGEBRA_REALS; a += 2, at += waves.block) {
            scalar re = lane_of(h.c[a], lane), im = lane_of(h.c[a + 1], lane);
            if (size == sizeof(float)) {
                single_pair z = {(float)re, (float)im};
                ((single_pair *)waves.data)[at] = z;
            } else {
                double_pair z = {re, im};
                ((double_pair *)waves.data)[at] = z;
            }
        }
    }
}

#endif
