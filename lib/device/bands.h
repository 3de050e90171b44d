/* Where the entries that count lie in a block on the host. Graded matrices fall off away from their
 * diagonal, and the CPU's products leave out the rest. */
#ifndef LQ_DEVICE_BANDS_H
#define LQ_DEVICE_BANDS_H

#include "device/blas.h"

/* A panel is so many columns, and a tile so many of its rows. */
enum { LQ_PANEL_COLUMNS = 96, LQ_TILE_ROWS = 32 };

typedef struct {
    int first, count;
} lq_rows;

/* The shortest run of rows outside which the block is zero. */
lq_rows lq_nonzero_rows(const lq_blas *blas, lq_block a);

/* For each tile of a panel: its largest entry, as a share of the largest of that entry's column. */
void lq_weigh_tiles(const lq_blas *blas, lq_block panel, double *weights);

/* Outside these rows, the products of two panels' columns are lost in the rounding of their norms.
 */
lq_rows lq_overlapping_rows(int rows, const double *weights, const double *other_weights);

#endif
