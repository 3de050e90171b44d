#include "ising/model.h"

#include "core/memory.h"
#include "kernels/philox.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

lq_error lq_ising_make_shape(uint64_t dimensions, uint64_t length, lq_status status,
                             ising_shape *shape)
{
    if (dimensions != 2 && dimensions != 3)
        return lq_fail(status, "there are %" PRIu64 " dimensions, not 2 or 3", dimensions);
    if (length < 2 || length % 2)
        return lq_fail(status, "L = %" PRIu64 ", but the checkerboard needs an even L of 2 or more",
                       length);
    if (pow((double)length, (double)dimensions) > LQ_ISING_MAX_SITES)
        return lq_fail(status, "L = %" PRIu64 " gives more than the limit of 2^30 spins", length);
    uint32_t layer = dimensions == 2 ? length / 2 : length * length / 2;
    uint32_t half = layer * length, height = length % ISING_ROWS ? 2 : ISING_ROWS;
    *shape = (ising_shape){dimensions,
                           length,
                           2 * half,
                           layer,
                           height,
                           half / height,
                           (half + ISING_ROWS - 1) / ISING_ROWS};
    return NULL;
}

uint32_t lq_ising_neighbour(ising_shape shape, uint32_t site, uint32_t axis, int step)
{
    uint32_t length = shape.length, stride = axis == 0 ? 1 : axis == 1 ? length : length * length;
    uint32_t from = site / stride % length, to = (from + length + step) % length;
    return site + (to - from) * stride;
}

uint32_t lq_ising_place(ising_shape shape, uint32_t site)
{
    uint32_t line = site / shape.length, colour = (site + line + line / shape.length) % 2;
    return colour * (shape.sites / 2) + site / 2;
}

lq_error lq_ising_allocate_couplings(lq_ising_model *model)
{
    return lq_allocate(lq_ising_bonds(model->shape), "the couplings", (void **)&model->couplings);
}

lq_error lq_ising_draw_couplings(lq_ising_model *model, uint64_t sample)
{
    LQ_TRY(lq_ising_allocate_couplings(model));
    philox_block bits;
    for (uint32_t bond = 0; bond < lq_ising_bonds(model->shape); bond++) {
        if (bond % 128 == 0) {
            philox_block counter = {{bond / 128, model->shape.length, model->shape.dimensions, 0}};
            bits = philox(counter, sample, PHILOX_ROUNDS);
        }
        model->couplings[bond] = bits.w[bond / 32 % 4] >> bond % 32 & 1 ? -1 : 1;
    }
    return NULL;
}

uint64_t lq_ising_fingerprint(const lq_ising_model *model)
{
    uint64_t hash = 4 * (uint64_t)model->shape.length + model->shape.dimensions;
    for (uint32_t bond = 0; model->couplings && bond < lq_ising_bonds(model->shape); bond++)
        if (model->couplings[bond] < 0) {
            philox_block block = philox((philox_block){{bond, 0, 0, 0}}, hash, PHILOX_ROUNDS);
            hash = (uint64_t)block.w[1] << 32 | block.w[0];
        }
    return hash;
}

void lq_ising_name_sample(lq_ising_model *model, const uint64_t *number)
{
    if (number)
        snprintf(model->sample, sizeof model->sample, "%" PRIu64, *number);
    else
        snprintf(model->sample, sizeof model->sample, "J%016" PRIx64, lq_ising_fingerprint(model));
}

/* A flip changes an even number of bonds, so the number that are broken keeps its parity. */
int64_t lq_ising_base_energy(const lq_ising_model *model)
{
    uint32_t bonds = lq_ising_bonds(model->shape), negative = 0;
    for (uint32_t bond = 0; model->couplings && bond < bonds; bond++)
        negative += model->couplings[bond] < 0;
    return 2 * (int64_t)(negative % 2) - bonds;
}

/* The negative couplings of a site, as they stand in row 0 of a segment. */
static uint64_t negative_couplings(const lq_ising_model *model, uint32_t site)
{
    uint32_t dimensions = model->shape.dimensions, last = dimensions - 1;
    int outward = site % 2 ? 1 : -1;
    const struct {
        uint32_t axis;
        int step;
    } ways[] = {
        [ISING_FACING] = {0, -outward}, [ISING_SIDE] = {0, outward}, [ISING_BELOW] = {last, -1},
        [ISING_ABOVE] = {last, 1},      [ISING_FRONT] = {1, -1},     [ISING_BACK] = {1, 1}};
    uint64_t negative = 0;
    for (uint32_t n = 0; n < 2 * dimensions; n++) {
        uint32_t axis = ways[n].axis;
        uint32_t start = ways[n].step > 0 ? site : lq_ising_neighbour(model->shape, site, axis, -1);
        negative |= (uint64_t)(model->couplings[dimensions * start + axis] < 0)
                    << model->shape.height * n;
    }
    return negative;
}

static ising_segment lay_segment(const lq_ising_model *model, uint32_t colour, uint32_t number)
{
    ising_shape shape = model->shape;
    uint32_t length = shape.length, line = length / 2, place = number % shape.layer;
    uint32_t bottom = number / shape.layer * shape.height, y = place / line;
    ising_segment segment = {.first = bottom * shape.layer + place};
    segment.wraps = (bottom == 0) << ISING_BELOW |
                    (bottom + shape.height == length) << ISING_ABOVE | (y == 0) << ISING_FRONT |
                    (y == length - 1) << ISING_BACK;
    for (uint32_t row = 0; row < shape.height; row++) {
        uint32_t odd = (colour + y + row) % 2, site = 2 * (segment.first + row * shape.layer) + odd;
        uint32_t side = lq_ising_neighbour(shape, site, 0, odd ? 1 : -1);
        segment.side[row % 2] = (int16_t)((int)(side / 2) - (int)(site / 2));
        if (model->couplings)
            segment.negative |= negative_couplings(model, site) << row;
    }
    return segment;
}

void lq_ising_lay_segments(const lq_ising_model *model, ising_segment *segments)
{
    for (uint32_t colour = 0; colour < 2; colour++)
        for (uint32_t number = 0; number < model->shape.segments; number++)
            *segments++ = lay_segment(model, colour, number);
}
