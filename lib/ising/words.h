/* The replicas as 32-bit words: the family of each, then the spins of each group, x fastest. */
#ifndef LQ_ISING_WORDS_H
#define LQ_ISING_WORDS_H

#include "ising/population.h"

uint64_t lq_ising_replica_words(ising_shape shape, uint32_t size);
LQ_CHECKED lq_error lq_ising_get_replicas(const lq_ising_population *population, uint32_t *words);

/* Fails if there is no room for `size` or the families do not ascend. */
LQ_CHECKED lq_error lq_ising_set_replicas(lq_ising_population *population, uint32_t size,
                                          const uint32_t *words);

#endif
