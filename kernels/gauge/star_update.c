/* Two arms of a star close a plaquette with a corner of two links, which the update leaves alone.
 * So each corner is formed once, and pinned to the board for both. */

/* So few that the board stays below the 64 kB of shared memory that every card has. */
#define LQ_STARS_PER_BLOCK (128 / sizeof(real))
#define LQ_BLOCKS_PER_SM (sizeof(real) == 8 ? 4 : 8)

#include "kernels/gauge/star_update.h"

#include "kernels/subgroup.h"
#include "kernels/walk.h"

/* The board has the link that leaves along each arm, and then the corners. */
enum { CORNERS_PER_ARM = 3, NOTES = LQ_ARMS * (1 + CORNERS_PER_ARM) };

LQ_INLINE step step_of_arm(int arm)
{
    return along(arm / 2, arm % 2);
}

/* It leads from the end of one arm to that of a later one. */
LQ_INLINE int corner(int arm, int later)
{
    int plane = arm / 2 + later / 2 * (later / 2 - 1) / 2;
    return LQ_ARMS + 4 * plane + 2 * (arm % 2) + later % 2;
}

LQ_INLINE void pin(real *board, int note, matrix u)
{
    real values[SU3_REALS];
    su3_to_reals(u, values);
    LQ_UNROLL
    for (int i = 0; i < SU3_REALS; i++)
        board[(note * SU3_REALS + i) * LQ_BOARD_STRIDE] = values[i];
}

LQ_INLINE matrix pinned(const real *board, int note)
{
    real values[SU3_REALS];
    LQ_UNROLL
    for (int i = 0; i < SU3_REALS; i++)
        values[i] = board[(note * SU3_REALS + i) * LQ_BOARD_STRIDE];
    return su3_from_reals(values);
}

LQ_INLINE matrix oriented(matrix u, step s)
{
    return s.back ? adjoint(u) : u;
}

/* As one_link, but with no branch between the loads, since the senses differ within a warp. */
LQ_INLINE matrix leaving(const void *links, site x, step s)
{
    return oriented(su3_load(links, s.mu, start_of_link(x, s)), s);
}

LQ_INLINE void pin_corners(const lq_star_arguments *a, site x, int arm, real *board)
{
    pin(board, arm, leaving(a->links, x, step_of_arm(arm)));
    LQ_UNROLL
    for (int i = 0; i < CORNERS_PER_ARM; i++) {
        int plane = 2 * i + arm / 4, nu = 1 + (plane > 0) + (plane > 2);
        step out = along(plane - nu * (nu - 1) / 2, arm / 2 % 2), side = along(nu, arm % 2);
        site y = after(x, out);
        pin(board, LQ_ARMS + 4 * plane + arm % 4,
            su3_product(leaving(a->links, y, side),
                        leaving(a->links, after(y, side), reversed(out))));
    }
}

/* An arm adds the staples of later arms as they were, and those of earlier ones as they become. */
LQ_INLINE void reflect_arm(const lq_star_arguments *a, site x, int arm, int round, real *board,
                           matrix *staples)
{
    step out = step_of_arm(arm);
    if (out.mu < round)
        return;
    matrix sum = round == 0 ? multiple_of_unit(splat(0)) : *staples;
    if (round == 0) {
        LQ_ROLLED
        for (int later = 2 * out.mu + 2; later < LQ_ARMS; later++)
            sum = matrix_sum(
                sum, su3_product(pinned(board, corner(arm, later)), adjoint(pinned(board, later))));
    } else {
        LQ_ROLLED
        for (int earlier = 2 * round - 2; earlier < 2 * round; earlier++)
            sum = matrix_sum(sum, adjoint(su3_product(pinned(board, earlier),
                                                      pinned(board, corner(earlier, arm)))));
    }
    *staples = sum;
    if (out.mu > round)
        return;
    matrix link = reunitarized(reflected(pinned(board, arm), sum));
    pin(board, arm, link);
    su3_store(a->links, out.mu, start_of_link(x, out), oriented(link, out));
}
LQ_STAR_UPDATE_KERNEL(overrelax_stars, pin_corners, reflect_arm, matrix, NOTES *SU3_REALS);
