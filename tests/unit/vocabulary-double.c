#include "tests/unit/vocabulary.h"
