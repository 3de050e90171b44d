#include "device/library.h"

#include <dlfcn.h>
#include <string.h>

lq_error lq_load_library(const char *file, const lq_symbol *symbols)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return lq_fail(LQ_FAILURE, "cannot load %s", dlerror());
    for (; symbols->name; symbols++) {
        void *address = dlsym(library, symbols->name);
        if (!address)
            return lq_fail(LQ_FAILURE, "%s lacks %s", file, symbols->name);
        memcpy(symbols->target, &address, sizeof address);
    }
    return NULL;
}
