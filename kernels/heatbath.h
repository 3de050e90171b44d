/* The SU(2) heat bath: a rotation with the density exp(alpha a0) on the group, for any alpha >= 0.
 * It draws until every lane has accepted, so it is exact. */
#ifndef LQ_KERNELS_HEATBATH_H
#define LQ_KERNELS_HEATBATH_H

#include "kernels/random.h"
#include "kernels/subgroup.h"

/* Here the two methods below both accept 46% of their proposals; on its own side, each more. */
#define WEAK_ALPHA 0.86

/* 1 - a0. A NaN alpha is never rejected, so it cannot hang the loop. */
LQ_INLINE real draw_distance(random_stream *stream, real alpha)
{
    mask weak = alpha < splat(WEAK_ALPHA), pending = splat(0) < 1;
    real distance = splat(0), inverse_alpha = 1 / choose(weak, splat(1), alpha);
    do {
        real r[4];
        draw_uniform(stream, r);
        real cosine = phase_of_turns(r[1]).re, exponential = -logarithm(r[2]);

        /* Kennedy and Pendleton (1985): propose from a gamma distribution. */
        real proposal = (cosine * cosine * exponential - logarithm(r[0])) * inverse_alpha;
        real excess = r[3] * r[3] - (1 - splat(0.5) * proposal);
        if (any(weak)) {
            /* Propose from the Haar measure, whose a0 is the abscissa of a point in a disc. */
            proposal = choose(weak, 1 - root(r[0]) * cosine, proposal);
            excess = choose(weak, alpha * proposal - exponential, excess);
        }
        distance = choose(pending, proposal, distance);
        pending = pending & (excess > 0);
    } while (any(pending));
    return distance;
}

LQ_INLINE quaternion draw_rotation(random_stream stream, real alpha)
{
    real r[4];
    draw_uniform(&stream, r);
    real distance = draw_distance(&stream, alpha);
    real squared_radius = distance * (2 - distance), height = 2 * r[0] - 1;
    quaternion a = {make_cplx(1 - distance, root(squared_radius) * height),
                    scaled(phase_of_turns(r[1]), root(squared_radius * (1 - height * height)))};
    return a;
}

/* u, redrawn in one subgroup with the weight exp(coupling Re tr u sigma). */
LQ_INLINE matrix heated(matrix u, matrix sigma, int subgroup, real coupling, random_stream stream)
{
    quaternion best = best_rotation(u, sigma, subgroup);
    real norm = quaternion_norm(best), inverse_k = inverse_root(norm);
    quaternion a = draw_rotation(stream, coupling * norm * inverse_k);
    return rotated(u, quaternion_product(a, quaternion_scaled(best, inverse_k)), subgroup);
}

LQ_INLINE matrix heated_link(matrix link, matrix staples, double beta, uint64_t key,
                             uint64_t update, site x, int mu)
{
    word number = site_number(x);
    FOR_COLOURS (subgroup)
        link = heated(link, staples, subgroup, splat(beta * (1.0 / 3)),
                      open_stream(key, update, number, RANDOM_HEATBATH, 3 * mu + subgroup));
    return link;
}

#endif
