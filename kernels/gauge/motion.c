#include "kernels/gauge/motion.h"

#include "kernels/exponential.h"
#include "kernels/kick.h"
#include "kernels/random.h"

LQ_INLINE matrix drifted(const lq_motion_arguments *a, int mu, site x)
{
    return exponential_times(algebra_scaled(algebra_load(a->z, mu, x), splat(a->factor)),
                             su3_load(a->links, mu, x));
}

LQ_INLINE void drift(const lq_motion_arguments *a, site x)
{
    LQ_ROLLED
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        su3_store(a->links, mu, x, drifted(a, mu, x));
}
LQ_KERNEL(drift);

LQ_INLINE void draw_momenta(const lq_motion_arguments *a, site x)
{
    LQ_ROLLED
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        random_stream stream = open_stream(a->key, a->update, site_number(x), RANDOM_MOMENTA, mu);
        cplx pairs[4];
        draw_gaussian(&stream, &pairs[0], &pairs[1]);
        draw_gaussian(&stream, &pairs[2], &pairs[3]);
        algebra z;
        FOR_GENERATORS (i)
            z.c[i] = i % 2 ? pairs[i / 2].im : pairs[i / 2].re;
        algebra_store(a->z, mu, x, z);
    }
}
LQ_KERNEL(draw_momenta);

LQ_INLINE void kinetic_energy(const lq_motion_arguments *a, site x, real *sums)
{
    sums[0] = splat(0);
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        algebra z = algebra_load(a->z, mu, x);
        sums[0] += algebra_dot(z, z);
    }
}
LQ_SUM_KERNEL(kinetic_energy, 1);

LQ_INLINE void add_motion(const lq_motion_arguments *a, site x)
{
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        kicked(a->kick, mu, x, algebra_load(a->z, mu, x));
}
LQ_KERNEL(add_motion);

LQ_INLINE void largest_miss(const lq_motion_arguments *a, site x, real *results)
{
    results[0] = results[1] = splat(0);
    LQ_ROLLED
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        matrix miss =
            add_matrix_multiple(drifted(a, mu, x), splat(-1), su3_load(a->other_links, mu, x));
        real squared = overlap(miss, miss);
        results[0] += squared;
        results[1] = choose(squared > results[1], squared, results[1]);
    }
}
LQ_REDUCING_KERNEL(largest_miss, 1, 1);
