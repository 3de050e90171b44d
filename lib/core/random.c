#include "core/random.h"

#include "core/text.h"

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
