#include "core/random.h"

#include "core/text.h"
#include "kernels/philox.h"

#include <stdlib.h>
#include <unistd.h>

lq_error lq_system_seed(uint64_t *seed)
{
    if (getentropy(seed, sizeof *seed) != 0)
        return lq_fail_errno("cannot get a seed from the system");
    *seed >>= 11; /* survives any script that holds it as a double */
    return NULL;
}

uint64_t lq_key_of(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}

uint64_t lq_key_for(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lq_vformat(format, arguments);
    va_end(arguments);
    uint64_t key = lq_key_of(text);
    free(text);
    return key;
}

double lq_uniform(uint64_t key, uint64_t update)
{
    philox_block counter = {{0, (uint32_t)update, (uint32_t)(update >> 32), 0}};
    philox_block bits = philox(counter, key, PHILOX_ROUNDS);
    return (double)((uint64_t)bits.w[0] << 21 | bits.w[1] >> 11) / (double)(1ULL << 53);
}
