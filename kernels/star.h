/* Forces, by the star of eight links that meet at an even site. Each link is in one star, and each
 * of its loops passes through the centre along two arms. So a loop is formed once for both: the
 * arms pin their share of the loops to a board, and then each collects what belongs to it. */
#ifndef LQ_KERNELS_STAR_H
#define LQ_KERNELS_STAR_H

#include "kernels/exponential.h"
#include "kernels/kick.h"
#include "kernels/walk.h"

/* The loops that leave by an arm are numbered by the arm they return on: turn i = 1, 2 or 3 is
 * along mu ^ i, and turn 0 is straight on. */
enum { STRAIGHT = 0, TURNS = LQ_DIRECTIONS, CORNER_NOTES = (TURNS - 1) * LQ_ARMS * ALGEBRA_REALS };

LQ_INLINE step arm_step(int arm)
{
    return along(arm % LQ_DIRECTIONS, arm >= LQ_DIRECTIONS);
}

/* The four arms of a plane each take the next one, all in the same sense. */
LQ_INLINE step turned(step out, int turn)
{
    return along(out.mu ^ turn, out.back != (out.mu > (out.mu ^ turn)));
}

/* Straight loops come last, so that an action without them needs no room for them. */
LQ_INLINE int place_on_board(step out, int turn)
{
    int arm = out.mu + LQ_DIRECTIONS * out.back;
    return ((TURNS - 1 - turn) * LQ_ARMS + arm) * ALGEBRA_REALS * LQ_BOARD_STRIDE;
}

LQ_INLINE void pin(real *board, step out, int turn, algebra h)
{
    FOR_GENERATORS (a)
        board[place_on_board(out, turn) + a * LQ_BOARD_STRIDE] = h.c[a];
}

/* Adds the loops that leave by an arm, and takes off those that return on it. */
LQ_INLINE algebra add_pinned(algebra sum, const real *board, step out, int turn)
{
    const real *leaving = board + place_on_board(out, turn);
    const real *returning = board + place_on_board(reversed(turned(out, turn)), turn);
    FOR_GENERATORS (a)
        sum.c[a] = sum.c[a] + (leaving[a * LQ_BOARD_STRIDE] - returning[a * LQ_BOARD_STRIDE]);
    return sum;
}

/* Kicks an arm's link with the force at the centre, and moves it if that is asked for. */
LQ_INLINE void drive_link(const lq_force_arguments *a, site centre, step out, algebra force)
{
    site start = start_of_link(centre, out);
    matrix link = su3_load(a->links, out.mu, start);
    if (out.back)
        force = algebra_scaled(algebra_transported(link, force), splat(-1));
    algebra z = kicked(a->kick, out.mu, start, force);
    if (a->moved)
        su3_store(a->moved, out.mu, start, exponential_times(z, link));
}

#endif
