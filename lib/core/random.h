/* Where random numbers start. The numbers themselves come from kernels/philox.h. */
#ifndef LQ_CORE_RANDOM_H
#define LQ_CORE_RANDOM_H

#include "core/error.h"

#include <stdint.h>

LQ_CHECKED lq_error lq_system_seed(uint64_t *seed);

/* The 64-bit FNV-1a hash of a text, such as a seed with the parameters of a run: a Philox key. */
uint64_t lq_key_of(const char *text);
LQ_PRINTF(1) uint64_t lq_key_for(const char *format, ...);

/* One number in [0, 1) for an update, apart from all that the kernels draw with this key. */
double lq_uniform(uint64_t key, uint64_t update);

#endif
