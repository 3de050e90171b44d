#include "kernels/waves.h"

LQ_INLINE void divide_by_laplacian(const lq_spectrum_arguments *a, site x, real *sums)
{
    real momentum = splat(0), volume = splat(1);
    LQ_UNROLL
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        if (mu >= a->directions)
            continue;
        real length = splat(x.lattice->extents.length[mu]), sine, cosine;
        sine_cosine_of_turns(to_real(coordinate(x, mu)) / (2 * length), &sine, &cosine);
        momentum = momentum + 4 * sine * sine;
        volume = volume * length;
    }
    real factor = choose(momentum > 0, 1 / (momentum * volume), splat(0));
    LQ_UNROLL
    for (int i = 0; i < LQ_MAX_WAVE_FIELDS; i++) {
        sums[i] = splat(0);
        if (i >= a->waves.fields)
            continue;
        algebra wave = load_waves(a->waves, i, sizeof(scalar), x);
        sums[i] = factor * algebra_dot(wave, wave);
        store_waves(a->waves, i, sizeof(scalar), x, algebra_scaled(wave, factor));
    }
}
LQ_SUM_KERNEL(divide_by_laplacian, LQ_MAX_WAVE_FIELDS);

LQ_INLINE void take_potential(const lq_spectrum_arguments *a, site x)
{
    store_waves(a->waves, 0, sizeof(scalar), x, algebra_part(su3_load(a->links, a->mu, x)));
}
LQ_KERNEL(take_potential);

LQ_INLINE void add_power(const lq_spectrum_arguments *a, site x)
{
    algebra wave = load_waves(a->waves, 0, sizeof(scalar), x);
    real power = algebra_dot(wave, wave);
    word number = site_number(x);
    for (int lane = 0; lane < LQ_LANES; lane++)
        a->power[word_lane(number, lane)] += lane_of(power, lane);
}
LQ_KERNEL(add_power);
