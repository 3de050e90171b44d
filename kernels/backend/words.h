/* The integer vocabulary of kernels. A `word` is LQ_LANES unsigned 32-bit numbers: one on a GPU,
 * a vector on a CPU, where the including file chooses 1, 4, 8 or 16. */
#ifndef LQ_KERNELS_BACKEND_WORDS_H
#define LQ_KERNELS_BACKEND_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define LQ_LANES 1
#define LQ_INLINE static __device__ __forceinline__
#define LQ_UNROLL _Pragma("unroll")
#define LQ_ROLLED _Pragma("unroll 1")
#else
#define LQ_INLINE static inline __attribute__((always_inline))
#define LQ_UNROLL _Pragma("GCC unroll 32")
#define LQ_ROLLED _Pragma("GCC unroll 1")
#endif

#ifndef LQ_LANES
#define LQ_LANES 1
#endif

#if LQ_LANES == 1
typedef uint32_t word;
#else
typedef uint32_t word __attribute__((vector_size(4 * LQ_LANES)));
#endif

#if LQ_LANES > 1 && defined __x86_64__
#include <immintrin.h>
#endif

/* The 64-bit products of the even lanes. Compilers do not find this instruction by themselves. */
#if LQ_LANES == 16 && defined __AVX512F__
#define MULTIPLY_EVEN_LANES(a, b) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#elif LQ_LANES == 8 && defined __AVX2__
#define MULTIPLY_EVEN_LANES(a, b) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#elif LQ_LANES == 4 && defined __x86_64__
#define MULTIPLY_EVEN_LANES(a, b) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#endif

typedef struct {
    word low, high;
} word_product;

LQ_INLINE word splat_word(uint32_t value)
{
    word zero = {0};
    return zero + value;
}

LQ_INLINE word_product multiply_words(word a, uint32_t b)
{
    word_product product;
#ifdef __CUDACC__
    /* From a 64-bit product in C, nvcc makes this and an idle addition. */
    asm("{.reg .u64 wide; mul.wide.u32 wide, %2, %3; mov.b64 {%0, %1}, wide;}"
        : "=r"(product.low), "=r"(product.high)
        : "r"(a), "r"(b));
#elif LQ_LANES == 1
    uint64_t wide = (uint64_t)a * b;
    product.low = (uint32_t)wide;
    product.high = (uint32_t)(wide >> 32);
#elif defined MULTIPLY_EVEN_LANES
    typedef uint64_t pairs __attribute__((vector_size(sizeof(word))));
    pairs even = (pairs)MULTIPLY_EVEN_LANES(a, splat_word(b));
    pairs odd = (pairs)MULTIPLY_EVEN_LANES((pairs)a >> 32, splat_word(b));
#if LQ_LANES == 16
    product.low = (word)_mm512_mask_shuffle_epi32((__m512i)even, 0xAAAA, (__m512i)odd, 0xB1);
    product.high = (word)_mm512_mask_shuffle_epi32((__m512i)odd, 0x5555, (__m512i)even, 0xB1);
#else
    product.low = a * b;
    product.high = (word)((even >> 32) | (odd & 0xFFFFFFFF00000000));
#endif
#else
    product.low = a * b;
    product.high = a;
    for (int lane = 0; lane < LQ_LANES; lane++)
        product.high[lane] = (uint32_t)((uint64_t)a[lane] * b >> 32);
#endif
    return product;
}

#endif
