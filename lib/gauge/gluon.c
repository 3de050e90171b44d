#include "gauge/gluon.h"

#include "core/memory.h"
#include "field/waves.h"

#include <stdlib.h>

/* Two components share a complex transform, so only power(p) + power(-p) has a meaning. */
static lq_error add_up_power(const lq_su3_field *links, const lq_waves *waves, double *power)
{
    for (int mu = 0; mu < waves->directions; mu++) {
        lq_spectrum_arguments arguments = {waves->array, waves->directions, links->data, mu, power};
        LQ_TRY(lq_run_take_potential(links->lattice, links->precision, LQ_ALL_SITES, &arguments));
        LQ_TRY(lq_waves_transform(waves, true));
        LQ_TRY(lq_run_add_power(links->lattice, links->precision, LQ_ALL_SITES, &arguments));
    }
    return NULL;
}

static lq_error power_spectrum(const lq_su3_field *links, int directions, lq_transit *power)
{
    lq_waves waves = {0};
    lq_error error = lq_transit_begin(power, "a spectrum");
    error =
        error ? error : lq_waves_create(links->lattice, links->precision, directions, 1, &waves);
    error = error ? error : lq_device_zero(power->device, power->data, power->size);
    error = lq_transit_end(power, error ? error : add_up_power(links, &waves, power->data));
    lq_waves_free(&waves);
    return error;
}

static double propagator(const lq_lattice *lattice, const double *power, const lq_momenta *momenta,
                         lq_momentum p)
{
    lq_momentum equivalents[LQ_MAX_EQUIVALENTS];
    int count = lq_equivalent_momenta(momenta, p, false, equivalents);
    uint32_t slices = momenta->directions < LQ_DIRECTIONS ? lattice->extents.length[LQ_TIME] : 1;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        size_t place = 0;
        for (int mu = 0; mu < LQ_DIRECTIONS; mu++)
            place += (size_t)equivalents[i].n[mu] * lattice->stride[mu];
        for (size_t t = 0; t < slices; t++)
            sum += power[place + t * lattice->stride[LQ_TIME]];
    }
    /* At p = 0 the gauge condition removes no polarisation. */
    int polarisations = momenta->directions - (lq_momentum_squared(lattice->extents, p) > 0);
    return 2 * sum / count / (8 * polarisations * (double)lq_volume(lattice->extents));
}

lq_error lq_gluon_propagator(const lq_su3_field *links, const lq_momenta *momenta, double *values)
{
    double *power;
    size_t size = lq_volume(links->lattice->extents) * sizeof *power;
    LQ_TRY(lq_allocate(size, "a spectrum", (void **)&power));
    lq_transit transit = {links->lattice->device, power, size, .is_filled = true};
    lq_error error = power_spectrum(links, momenta->directions, &transit);
    for (size_t i = 0; !error && i < momenta->count; i++)
        values[i] = propagator(links->lattice, power, momenta, momenta->items[i]);
    free(power);
    return error;
}
