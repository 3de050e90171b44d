#include "io/crc.h"

#include "core/threads.h"

#include <libdeflate.h>
#include <zlib.h>

#if defined __AVX512F__ && LIBDEFLATE_VERSION_MAJOR == 1 && LIBDEFLATE_VERSION_MINOR < 20
/* These versions multiply 16 bytes at a time, at a quarter of the speed of 64. */
#include <immintrin.h>

#define WIDE __attribute__((target("vpclmulqdq")))
enum { CHAINS = 4 };

/* Moves `sum` on by n bits, where the factors are x^(n + 31) and x^(n - 33) modulo the polynomial.
 */
WIDE static inline __m512i fold(__m512i sum, uint32_t low, uint32_t high, __m512i next)
{
    const __m512i factors = _mm512_broadcast_i32x4(_mm_set_epi64x(high, low));
    return _mm512_clmulepi64_epi128(sum, factors, 0x00) ^
           _mm512_clmulepi64_epi128(sum, factors, 0x11) ^ next;
}

/* Folds all whole vectors into one that has the same remainder. */
WIDE static uint32_t folded_crc(const __m512i_u *vectors, size_t size)
{
    const size_t count = size / sizeof *vectors;
    __m512i sums[CHAINS] = {vectors[0] ^ (__m512i){UINT32_MAX}, vectors[1], vectors[2], vectors[3]};
    size_t at = CHAINS;
    for (; at + CHAINS <= count; at += CHAINS)
#pragma GCC unroll CHAINS
        for (int i = 0; i < CHAINS; i++)
            sums[i] = fold(sums[i], 0xce3371cb, 0xe95c1271, vectors[at + i]);
    __m512i sum = sums[0];
    for (size_t i = 1; i < CHAINS + count - at; i++)
        sum = fold(sum, 0x8f352d95, 0x1d9513d7, i < CHAINS ? sums[i] : vectors[at + i - CHAINS]);
    uint32_t crc = libdeflate_crc32(UINT32_MAX, &sum, sizeof sum);
    return size % sizeof sum ? libdeflate_crc32(crc, vectors + count, size % sizeof sum) : crc;
}
#endif

uint32_t lq_crc(const void *bytes, size_t size)
{
#ifdef WIDE
    if (size >= CHAINS * sizeof(__m512i) && __builtin_cpu_supports("vpclmulqdq"))
        return folded_crc(bytes, size);
#endif
    return libdeflate_crc32(0, bytes, size);
}

uint32_t lq_crc_joined(uint32_t first, uint32_t second, size_t second_size)
{
    return (uint32_t)crc32_combine(first, second, (z_off_t)second_size);
}

/* Zeros only shift the register, which a CRC inverts before and after. */
uint32_t lq_crc_of_zeros(size_t size)
{
    return lq_crc_joined(UINT32_MAX, UINT32_MAX, size);
}

uint32_t lq_crc_in_parallel(const void *bytes, size_t size)
{
    const int parts = lq_movers_for(size);
    const size_t each = size / parts, last = size - each * (parts - 1);
    uint32_t of_part[LQ_MOST_MOVERS], crc = 0;
#pragma omp parallel for num_threads(parts)
    for (int i = 0; i < parts; i++)
        of_part[i] = lq_crc((const char *)bytes + i * each, i < parts - 1 ? each : last);
    for (int i = 0; i < parts; i++)
        crc = lq_crc_joined(crc, of_part[i], i < parts - 1 ? each : last);
    return crc;
}
