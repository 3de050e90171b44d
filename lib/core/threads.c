#include "core/threads.h"

#include <stdlib.h>

__attribute__((constructor(101))) void lq_limit_spinning(void)
{
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "1000", 0);
}
