#include "field/lattice.h"

#include "core/memory.h"

#include <stdlib.h>

/* The CPU's tiles start in a cell: the lattice halved in every direction but `whole`. */
typedef struct {
    int whole;
    uint32_t length[LQ_DIRECTIONS];
    uint32_t lane_bit[LQ_DIRECTIONS];
} cell;

static uint32_t divide_up(uint32_t a, uint32_t b)
{
    return a / b + (a % b != 0);
}

/* A shift by an odd half-length changes parity, so it is paired with a second one along `whole`.
 * That direction must therefore have an odd half-length itself, if any has. */
static cell choose_cell(lq_extents extents)
{
    cell c = {0};
    while (c.whole < LQ_TIME && extents.length[c.whole] % 4 == 0)
        c.whole++;
    uint32_t bit = LQ_CPU_TILE;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        c.length[mu] = mu == c.whole ? extents.length[mu] : extents.length[mu] / 2;
        c.lane_bit[mu] = mu == c.whole ? 0 : (bit /= 2);
    }
    return c;
}

static void set_lane_shifts(lq_lattice *lattice, const cell *c)
{
    for (uint32_t lane = 0; lane < LQ_CPU_TILE; lane++) {
        uint32_t parity = 0;
        for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
            lattice->lane_shift[mu][lane] = lane & c->lane_bit[mu] ? c->length[mu] : 0;
            parity ^= lattice->lane_shift[mu][lane] & 1;
        }
        lattice->lane_shift[c->whole][lane] = parity * c->length[c->whole] / 2;
    }
}

/* 8 * tile + lane of the site with these coordinates. */
static uint32_t locate(const lq_lattice *lattice, const cell *c, const uint32_t x[LQ_DIRECTIONS])
{
    uint32_t lane = 0, number = 0, parity = 0;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        lane |= x[mu] >= c->length[mu] ? c->lane_bit[mu] : 0;
    for (int mu = LQ_TIME; mu >= 0; mu--) {
        uint32_t shift = lattice->lane_shift[mu][lane];
        uint32_t origin = x[mu] >= shift ? x[mu] - shift : x[mu] + shift;
        number = number * c->length[mu] + origin;
        parity ^= origin & 1;
    }
    return (parity * lattice->tiles + number / 2) * LQ_CPU_TILE + lane;
}

static void describe_tile(lq_lattice *lattice, const cell *c, uint32_t number)
{
    uint32_t x[LQ_DIRECTIONS];
    for (int mu = 0; mu < LQ_DIRECTIONS; number /= c->length[mu++])
        x[mu] = number % c->length[mu];
    lq_cpu_tile *tile = &lattice->cpu_tiles[locate(lattice, c, x) / LQ_CPU_TILE];
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++) {
        uint32_t here = x[mu], last = lattice->extents.length[mu] - 1;
        tile->origin[mu] = (uint16_t)here;
        x[mu] = here == last ? 0 : here + 1;
        tile->neighbour[mu][0] = locate(lattice, c, x);
        x[mu] = here == 0 ? last : here - 1;
        tile->neighbour[mu][1] = locate(lattice, c, x);
        x[mu] = here;
    }
}

static lq_error lay_out_for_cpu(lq_lattice *lattice)
{
    cell c = choose_cell(lattice->extents);
    lattice->tiles = lattice->half_volume / LQ_CPU_TILE;
    lattice->slices = c.length[LQ_TIME];
    set_lane_shifts(lattice, &c);
    LQ_TRY(lq_allocate(2 * sizeof(lq_cpu_tile) * lattice->tiles, "the table of neighbours",
                       (void **)&lattice->cpu_tiles));
    for (uint32_t number = 0; number < 2 * lattice->tiles; number++)
        describe_tile(lattice, &c, number);
    return NULL;
}

static void lay_out_for_gpu(lq_lattice *lattice)
{
    lattice->tiles = divide_up(lattice->half_volume, LQ_GPU_TILE);
    lattice->slices = lattice->extents.length[LQ_TIME];
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        lattice->reciprocal[mu] = UINT64_MAX / lattice->extents.length[mu] + 1;
}

static lq_error lay_out(lq_lattice *lattice)
{
    const uint32_t *length = lattice->extents.length;
    for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
        lattice->stride[mu] = mu == 0 ? 1 : lattice->stride[mu - 1] * length[mu - 1];
    lattice->half_volume = (uint32_t)(lq_volume(lattice->extents) / 2);
    if (lattice->device == LQ_CPU)
        LQ_TRY(lay_out_for_cpu(lattice));
    else
        lay_out_for_gpu(lattice);

    lattice->groups = 2 * divide_up(lattice->half_volume / lattice->slices, LQ_GROUP);
    size_t size = sizeof(double) * length[LQ_TIME] * lattice->groups * LQ_MAX_SUMS;
    if (lattice->device == LQ_GPU)
        LQ_TRY(lq_device_allocate(LQ_GPU, size, "sums", (void **)&lattice->device_group_sums));
    return lq_allocate(size, "sums", (void **)&lattice->group_sums);
}

lq_error lq_lattice_create(lq_device device, lq_extents extents, lq_lattice **created)
{
    lq_lattice *lattice = lq_new(sizeof *lattice);
    lattice->device = device;
    lattice->extents = extents;
    lq_error error = lay_out(lattice);
    if (error)
        lq_lattice_free(lattice);
    *created = error ? NULL : lattice;
    return error;
}

void lq_lattice_free(lq_lattice *lattice)
{
    if (!lattice)
        return;
    lq_device_free(lattice->device, lattice->device_group_sums);
    free(lattice->group_sums);
    free(lattice->cpu_tiles);
    free(lattice);
}

void lq_lattice_total(const lq_lattice *lattice, int count, uint32_t first, uint32_t end,
                      double *totals)
{
    for (int i = 0; i < count; i++) {
        long double total = 0;
        for (size_t g = (size_t)first * lattice->groups; g < (size_t)end * lattice->groups; g++)
            total += lattice->group_sums[g * count + i];
        totals[i] = (double)total;
    }
}
