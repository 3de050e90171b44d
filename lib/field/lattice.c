#include "field/lattice.h"

#include "core/memory.h"
#include "device/cuda.h"

#include <math.h>
#include <omp.h>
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
    enum { LEAST_TILES_TO_SHARE = 1024 };
    cell c = choose_cell(lattice->extents);
    lattice->tiles = lattice->half_volume / LQ_CPU_TILE;
    lattice->slices = c.length[LQ_TIME];
    set_lane_shifts(lattice, &c);
    LQ_TRY(lq_allocate(2 * sizeof(lq_cpu_tile) * lattice->tiles, "the table of neighbours",
                       (void **)&lattice->cpu_tiles));
#pragma omp parallel for if (lattice->tiles >= LEAST_TILES_TO_SHARE)
    for (uint32_t number = 0; number < 2 * lattice->tiles; number++)
        describe_tile(lattice, &c, number);
    return NULL;
}

static void lay_out_for_gpu(lq_lattice *lattice)
{
    lattice->tiles = divide_up(lattice->half_volume, LQ_GPU_TILE);
    lattice->slices = lattice->extents.length[LQ_TIME];
    lattice->warps_per_plane = divide_up(lattice->stride[2] / 2, LQ_GPU_TILE);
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
    lattice->partials = lattice->device == LQ_CPU ? lattice->groups : 1;
    size_t size = sizeof(double) * length[LQ_TIME] * LQ_MAX_SUMS;
    if (lattice->device == LQ_CPU)
        return lq_allocate(size * lattice->partials, "sums", (void **)&lattice->partial_sums);
    size_t warps = (size_t)length[2] * lattice->warps_per_plane;
    size_t all = size * (warps > lattice->groups ? warps : lattice->groups);
    LQ_TRY(lq_device_allocate(LQ_GPU, all, "sums", (void **)&lattice->device_group_sums));
    LQ_TRY(lq_device_zero(LQ_GPU, lattice->device_group_sums, all));
    return lq_cuda.allocate_pinned(size, (void **)&lattice->partial_sums);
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
    (lattice->device == LQ_GPU ? lq_cuda.free_pinned : free)(lattice->partial_sums);
    free(lattice->cpu_tiles);
    free(lattice);
}

/* On a small lattice two cores gain little, and lose much if they share no cache, or a pipeline. */
int lq_lattice_threads(const lq_lattice *lattice, uint64_t tiles)
{
    enum { LEAST_TEAM = 3, TILES_PER_THREAD = 64, LEAST_TILES_FOR_TWO = 600 };
    int useful = LEAST_TEAM + (int)(lattice->tiles / TILES_PER_THREAD),
        offered = omp_get_max_threads();
    if (tiles < (offered < LEAST_TEAM ? LEAST_TILES_FOR_TWO : TILES_PER_THREAD))
        return 1;
    return useful < offered ? useful : offered;
}

lq_error lq_lattice_await_sums(const lq_lattice *lattice)
{
    return lattice->device == LQ_GPU ? lq_cuda.wait_for_mark() : NULL;
}

static const double *partials_from(const lq_lattice *lattice, uint32_t slice, int which)
{
    return lattice->partial_sums + (size_t)slice * lattice->partials * LQ_MAX_SUMS + which;
}

double lq_sum_over_slices(const lq_lattice *lattice, int which, uint32_t first, uint32_t end)
{
    const double *partial = partials_from(lattice, first, which);
    long double total = 0;
    for (size_t i = 0; i < (size_t)(end - first) * lattice->partials; i++)
        total += partial[i * LQ_MAX_SUMS];
    return (double)total;
}

double lq_lattice_sum(const lq_lattice *lattice, int which)
{
    return lq_sum_over_slices(lattice, which, 0, lattice->extents.length[LQ_TIME]);
}

double lq_lattice_maximum(const lq_lattice *lattice, int which)
{
    const double *partial = partials_from(lattice, 0, which);
    double largest = 0;
    for (size_t i = 0; i < (size_t)lattice->extents.length[LQ_TIME] * lattice->partials; i++)
        largest = fmax(largest, partial[i * LQ_MAX_SUMS]);
    return largest;
}

size_t lq_lattice_size(const lq_lattice *lattice, lq_precision precision, int reals)
{
    size_t tile = lattice->device == LQ_GPU ? LQ_GPU_TILE : LQ_CPU_TILE;
    size_t tiles = 2 * (size_t)lattice->tiles + 1; /* a spare one, for prefetching to point at */
    return tiles * tile * reals * lq_real_size(precision);
}

lq_error lq_lattice_allocate(const lq_lattice *lattice, lq_precision precision, int reals,
                             const char *purpose, void **field)
{
    return lq_device_allocate(lattice->device, lq_lattice_size(lattice, precision, reals), purpose,
                              field);
}
