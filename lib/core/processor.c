#include "core/processor.h"

#include <stddef.h>

#ifdef __x86_64__
/* The compiler defines a set's macro as 1 when it may use that set; otherwise the name stays. */
#define SPELLED(macro) #macro
#define REQUIRE(macro, name)                                                                       \
    if (SPELLED(macro)[0] == '1' && !__builtin_cpu_supports(name))                                 \
    return name

const char *lq_missing_instruction_set(void)
{
    REQUIRE(__SSE4_2__, "sse4.2");
    REQUIRE(__AVX__, "avx");
    REQUIRE(__AVX2__, "avx2");
    REQUIRE(__FMA__, "fma");
    REQUIRE(__BMI2__, "bmi2");
    REQUIRE(__AVX512F__, "avx512f");
    REQUIRE(__AVX512VL__, "avx512vl");
    REQUIRE(__AVX512BW__, "avx512bw");
    REQUIRE(__AVX512DQ__, "avx512dq");
    REQUIRE(__AVX512VBMI__, "avx512vbmi");
    REQUIRE(__AVX512VBMI2__, "avx512vbmi2");
    REQUIRE(__AVX512VPOPCNTDQ__, "avx512vpopcntdq");
    REQUIRE(__GFNI__, "gfni");
    return NULL;
}
#else
const char *lq_missing_instruction_set(void)
{
    return NULL;
}
#endif
