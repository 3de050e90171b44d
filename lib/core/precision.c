#include "core/precision.h"

const char *const lq_precision_names[] = {"double", "single", NULL};
