#include "fermion/source.h"

#include "core/memory.h"
#include "kernels/philox.h"

#include <math.h>

/* Apart from lq_uniform, which draws a random position from the same key with 0 here. */
enum { FIRST_DRAW = 1 };

int lq_spinors_of(lq_source_kind kind)
{
    return kind == LQ_POINT ? LQ_SPINS * LQ_COLOURS : kind == LQ_WALL ? LQ_SPINS : 1;
}

LQ_INLINE philox_block draw(uint64_t key, size_t site, int which)
{
    return philox((philox_block){{(uint32_t)site, 0, 0, FIRST_DRAW + which}}, key, PHILOX_ROUNDS);
}

static lq_error fill_point(lq_quark_source source, lq_spinor_view spinor)
{
    size_t site = 0;
    for (int mu = LQ_TIME; mu >= 0; mu--)
        site = site * spinor.extents.length[mu] + source.position[mu];
    double reals[LQ_SPINS][LQ_COLOURS][2] = {0};
    reals[source.spin][source.colour][0] = 1;
    return lq_write_spinor_sites(spinor.precision, spinor.data, site, 1, (double *)reals);
}

static lq_error fill_wall(lq_quark_source source, uint64_t key, lq_spinor_view spinor)
{
    const size_t slice = lq_volume(spinor.extents) / spinor.extents.length[LQ_TIME];
    const size_t first = slice * source.position[LQ_TIME];
    const double size = 1 / sqrt(2 * (double)slice);
    for (size_t site = first; site < first + slice; site++) {
        double reals[LQ_SPINS][2 * LQ_COLOURS] = {0};
        uint32_t signs = draw(key, site, 0).w[0];
        for (int i = 0; i < 2 * LQ_COLOURS; i++)
            reals[source.spin][i] = signs >> i & 1 ? -size : size;
        LQ_TRY(lq_write_spinor_sites(spinor.precision, spinor.data, site, 1, (double *)reals));
    }
    return NULL;
}

/* Marsaglia's polar method, on the midpoints of 2^32 intervals, which are never 0. The points are
 * chosen first and without a branch, so that their logarithms can overlap. */
static void draw_gaussians(const void *key, size_t site, double reals[LQ_SPINOR_REALS])
{
    enum { PAIRS = LQ_SPINOR_REALS / 2 };
    double points[PAIRS + 1][2];
    for (int kept = 0, which = 0; kept < PAIRS; which++) {
        philox_block bits = draw(*(const uint64_t *)key, site, which);
        LQ_UNROLL
        for (int i = 0; i < 4; i += 2) {
            double u = points[kept][0] = (bits.w[i] + 0.5) * 0x1p-31 - 1;
            double v = points[kept][1] = (bits.w[i + 1] + 0.5) * 0x1p-31 - 1;
            kept += u * u + v * v < 1;
        }
    }
    for (int i = 0; i < PAIRS; i++) {
        double u = points[i][0], v = points[i][1], squared = u * u + v * v;
        double scale = sqrt(-log(squared) / squared);
        reals[2 * i] = u * scale;
        reals[2 * i + 1] = v * scale;
    }
}

lq_error lq_fill_source(lq_quark_source source, uint64_t key, lq_spinor_view spinor)
{
    lq_zero(spinor.data, lq_field_size((lq_shape){spinor.extents, spinor.precision, 0}));
    return source.kind == LQ_POINT  ? fill_point(source, spinor)
           : source.kind == LQ_WALL ? fill_wall(source, key, spinor)
                                    : lq_map_spinor(spinor, draw_gaussians, &key, spinor);
}
