#include "field/waves.h"

/* Keeps the numbers of a transform in time out of each other's way in the processor's cache. */
enum { CPU_PADDING = 8, TIME_BUNDLE = 32 };

lq_error lq_waves_create(const lq_lattice *lattice, lq_precision precision, int directions,
                         int fields, lq_waves *waves)
{
    const uint32_t *length = lattice->extents.length;
    uint32_t block = lattice->stride[LQ_TIME] + (lattice->device == LQ_CPU ? CPU_PADDING : 0);
    long long blocks = (long long)fields * LQ_WAVES_PER_SITE * length[LQ_TIME];
    long long slice = (long long)fields * LQ_WAVES_PER_SITE * block;
    size_t size = (size_t)blocks * block * 2 * lq_real_size(precision);
    *waves = (lq_waves){lattice, precision, directions, .array = {NULL, block, fields}};
    LQ_TRY(lq_device_allocate(lattice->device, size, "a Fourier transform", &waves->array.data));
    LQ_TRY(lq_device_zero(lattice->device, waves->array.data, size));

    int threads = lq_lattice_threads(lattice, (uint64_t)fields * lattice->tiles);
    lq_fft_shape space = {3, {length[2], length[1], length[0]}, 1, block, blocks, 1, threads};
    lq_fft_shape time = {1, {length[LQ_TIME]}, slice, 1, slice, TIME_BUNDLE, threads};
    LQ_TRY(lq_fft_create(lattice->device, precision, space, waves->array.data, &waves->in_space));
    if (directions < LQ_DIRECTIONS)
        return NULL;
    return lq_fft_create(lattice->device, precision, time, waves->array.data, &waves->in_time);
}

void lq_waves_free(lq_waves *waves)
{
    lq_fft_free(waves->in_time);
    lq_fft_free(waves->in_space);
    if (waves->lattice)
        lq_device_free(waves->lattice->device, waves->array.data);
    *waves = (lq_waves){0};
}

lq_error lq_waves_transform(const lq_waves *waves, bool forward)
{
    LQ_TRY(lq_fft_run(waves->in_space, forward));
    return waves->in_time ? lq_fft_run(waves->in_time, forward) : NULL;
}

lq_error lq_waves_invert_laplacian(const lq_waves *waves)
{
    lq_spectrum_arguments arguments = {.waves = waves->array, .directions = waves->directions};
    LQ_TRY(lq_waves_transform(waves, true));
    LQ_TRY(lq_run_divide_by_laplacian(waves->lattice, waves->precision, LQ_ALL_SITES, &arguments));
    return lq_waves_transform(waves, false);
}
