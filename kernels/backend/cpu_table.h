/* Sums a table over the tiles of one parity. */
#ifndef LQ_KERNELS_BACKEND_CPU_TABLE_H
#define LQ_KERNELS_BACKEND_CPU_TABLE_H

#include "kernels/backend/cpu_batch.h"
#include "kernels/fermion/launch.h"

#include <string.h>

enum { LEAST_TILES_IN_A_PART = 32 };

LQ_INLINE void keep_part(lq_table_of_sums table, uint32_t part, real sums[][LQ_TABLE_COLUMNS])
{
    for (int row = 0; row < table.rows; row++)
        for (int column = 0; column < LQ_TABLE_COLUMNS; column++) {
            double total = 0;
            for (int lane = 0; lane < LQ_LANES; lane++)
                total += lane_of(sums[row][column], lane);
            table.parts[part][row][column] = total;
        }
}

LQ_INLINE void add_parts(lq_table_of_sums table, uint32_t parts)
{
    memset(table.totals, 0, table.rows * sizeof *table.totals);
    for (uint32_t part = 0; part < parts; part++)
        for (int row = 0; row < table.rows; row++)
            for (int column = 0; column < LQ_TABLE_COLUMNS; column++)
                table.totals[row][column] += table.parts[part][row][column];
}

#define LQ_TABLE_KERNEL(name)                                                                      \
    lq_error LQ_LAUNCHER(name, cpu)(const lq_lattice *lattice, lq_sites parity,                    \
                                    const lq_##name##_takes *arguments)                            \
    {                                                                                              \
        uint32_t share = lattice->tiles / LQ_TABLE_PARTS + LEAST_TILES_IN_A_PART;                  \
        uint32_t parts = (lattice->tiles + share - 1) / share,                                     \
                 end = (parity + 1) * lattice->half_volume;                                        \
        SPREAD_OVER_THREADS(lattice, lattice->tiles)                                               \
        for (uint32_t part = 0; part < parts; part++) {                                            \
            real sums[LQ_TABLE_ROWS][LQ_TABLE_COLUMNS] = {{splat(0)}};                             \
            uint32_t first = parity * lattice->half_volume + part * share * LQ_CPU_TILE;           \
            for (uint32_t code = first; code < end && code - first < share * LQ_CPU_TILE;          \
                 code += LQ_LANES)                                                                 \
                for (int row = 0; row < arguments->table.rows; row++)                              \
                    name(arguments, launched_on(lattice, code), row, sums[row]);                   \
            keep_part(arguments->table, part, sums);                                               \
        }                                                                                          \
        add_parts(arguments->table, parts);                                                        \
        return NULL;                                                                               \
    }                                                                                              \
    typedef int lq_##name##_defined

#endif
