#define LQ_SINGLE_PRECISION
#include "tests/unit/vocabulary.h"
