/* The GPU's `site`: one per thread. A thread moves 16 bytes at a time, side by side with the
 * other threads of its warp. */
#ifndef LQ_KERNELS_BACKEND_CUDA_SITE_CUH
#define LQ_KERNELS_BACKEND_CUDA_SITE_CUH

#include "kernels/backend/cuda_real.cuh"

typedef struct {
    const lq_lattice *lattice;
    uint64_t coordinates; /* 16 bits each, since an array indexed by mu would leave the registers */
    uint32_t number, parity;
} site;

enum { PIECE_SIZE = 16, REALS_PER_PIECE = PIECE_SIZE / sizeof(real) };

typedef struct __align__(PIECE_SIZE)
{
    real values[REALS_PER_PIECE];
}
piece;

/* The site of that parity among those numbered 2 * index and 2 * index + 1. */
LQ_INLINE site site_at(const lq_lattice *lattice, uint32_t parity, uint32_t index)
{
    site x = {lattice, 0, 2 * index, parity};
    uint32_t rest = x.number, sum = parity;
    LQ_UNROLL
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        uint32_t above = mu == LQ_TIME ? 0 : (uint32_t)__umul64hi(rest, lattice->reciprocal[mu]);
        uint32_t c = rest - above * lattice->extents.length[mu];
        x.coordinates |= (uint64_t)c << 16 * mu;
        sum += c;
        rest = above;
    }
    x.coordinates |= sum & 1;
    x.number |= sum & 1;
    return x;
}

LQ_INLINE word coordinate(site x, int mu)
{
    return (uint32_t)(x.coordinates >> 16 * mu) & 0xFFFF;
}

LQ_INLINE site moved(site x, int mu, int steps)
{
    x.coordinates += (uint64_t)(int64_t)steps << 16 * mu;
    x.number += (uint32_t)steps * x.lattice->stride[mu];
    x.parity ^= 1;
    return x;
}

LQ_INLINE site ahead(site x, int mu)
{
    uint32_t last = x.lattice->extents.length[mu] - 1;
    return moved(x, mu, coordinate(x, mu) == last ? -(int)last : 1);
}

LQ_INLINE site behind(site x, int mu)
{
    uint32_t last = x.lattice->extents.length[mu] - 1;
    return moved(x, mu, coordinate(x, mu) == 0 ? (int)last : -1);
}

LQ_INLINE word site_number(site x)
{
    return x.number;
}

LQ_INLINE uint32_t word_lane(word w, int)
{
    return w;
}

LQ_INLINE size_t first_piece(site x, int slot, uint32_t pieces)
{
    uint32_t index = x.number / 2;
    uint32_t tile = (2 * slot + x.parity) * x.lattice->tiles + index / LQ_GPU_TILE;
    return (size_t)tile * (pieces * LQ_GPU_TILE) + index % LQ_GPU_TILE;
}

/* Where number i of the `count` in a slot stands, in a field of either precision. */
LQ_INLINE size_t place_in_field(site x, int, int slot, int count, int i, size_t real_size)
{
    int per_piece = PIECE_SIZE / (int)real_size;
    size_t at = first_piece(x, slot, count / per_piece) + i / per_piece * LQ_GPU_TILE;
    return at * per_piece + i % per_piece;
}

LQ_INLINE void load_reals(const void *field, int slot, site x, int count, real *values)
{
    const piece *stored = (const piece *)field + first_piece(x, slot, count / REALS_PER_PIECE);
    LQ_UNROLL
    for (int i = 0; i < count / REALS_PER_PIECE; i++) {
        piece p = stored[i * LQ_GPU_TILE];
        LQ_UNROLL
        for (int j = 0; j < REALS_PER_PIECE; j++)
            values[i * REALS_PER_PIECE + j] = p.values[j];
    }
}

LQ_INLINE void store_reals(void *field, int slot, site x, int count, const real *values)
{
    piece *stored = (piece *)field + first_piece(x, slot, count / REALS_PER_PIECE);
    LQ_UNROLL
    for (int i = 0; i < count / REALS_PER_PIECE; i++) {
        piece p;
        LQ_UNROLL
        for (int j = 0; j < REALS_PER_PIECE; j++)
            p.values[j] = values[i * REALS_PER_PIECE + j];
        stored[i * LQ_GPU_TILE] = p;
    }
}

#endif
