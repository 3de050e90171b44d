/* The host launches a whole step at once, so kernels look up the size of the population themselves.
 */
#ifndef LQ_KERNELS_ISING_LIVE_H
#define LQ_KERNELS_ISING_LIVE_H

#include "kernels/backend/words.h"
#include "kernels/ising/state.h"

/* With the size that resampling left. A population that found no room counts as empty. */
LQ_INLINE ising_state ising_live(const ising_state *state)
{
    ising_state live = *state;
    live.size = *state->live_size <= state->capacity ? *state->live_size : 0;
    live.groups = (live.size + ISING_GROUP - 1) / ISING_GROUP;
    return live;
}

#endif
