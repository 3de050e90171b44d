#include "field/spinor_field.h"

#include "kernels/fermion/canonical.h"

#include <math.h>

/* Its kernels number the pieces of a field in 32 bits. The links would take 130 GB. */
enum { MOST_SITES_ON_A_GPU = 170000000 };

size_t lq_parity_size(const lq_lattice *lattice, size_t site_size)
{
    size_t tile = lattice->device == LQ_GPU ? LQ_GPU_TILE : LQ_CPU_TILE;
    size_t tiles = (size_t)lattice->tiles + 1; /* a spare one, for prefetching to point at */
    return (tiles * tile * site_size + 255) / 256 * 256;
}

lq_error lq_allocate_parities(const lq_lattice *lattice, size_t site_size, const char *purpose,
                              void *on[2])
{
    size_t size = lq_parity_size(lattice, site_size);
    if (lattice->device == LQ_GPU && lattice->half_volume > MOST_SITES_ON_A_GPU / 2)
        return lq_fail(LQ_FAILURE, "a GPU takes quarks on at most %d sites", MOST_SITES_ON_A_GPU);
    if (!on[LQ_EVEN])
        LQ_TRY(lq_device_allocate(lattice->device, 2 * size, purpose, &on[LQ_EVEN]));
    on[LQ_ODD] = (char *)on[LQ_EVEN] + size;
    return NULL;
}

lq_error lq_spinor_field_create(const lq_lattice *lattice, lq_precision precision, bool dirac_basis,
                                lq_spinor_field *field)
{
    *field = (lq_spinor_field){lattice, precision, dirac_basis, {NULL}};
    return lq_allocate_parities(lattice, LQ_SPINOR_SITE_SIZE(precision), "a spinor field",
                                field->on);
}

void lq_spinor_field_free(lq_spinor_field *field)
{
    if (field->lattice)
        lq_device_free(field->lattice->device, field->on[LQ_EVEN]);
    *field = (lq_spinor_field){0};
}

/* `reachable` is the canonical spinor in the device's memory. */
static lq_error convert(const lq_spinor_field *field, bool store, lq_canonical_spinor host,
                        void *reachable)
{
    for (lq_sites parity = LQ_EVEN; parity <= LQ_ODD; parity++) {
        lq_spinor_copy_arguments a = {
            field->on[parity],  reachable, field->precision, host.precision, field->dirac_basis,
            host.times_gamma_5, 1};
        LQ_TRY((store ? lq_run_export_spinor : lq_run_import_spinor)(field->lattice, parity, &a));
        if (store && isnan(lq_lattice_sum(field->lattice, 0)))
            return lq_fail(LQ_FAILURE,
                           "the result is too large for its precision, or not a number");
    }
    return NULL;
}

static lq_error move(const lq_spinor_field *field, bool store, lq_canonical_spinor host)
{
    size_t size = lq_volume(field->lattice->extents) * LQ_SPINOR_SITE_SIZE(host.precision);
    lq_transit transit = {field->lattice->device, host.data, size, .is_filled = store};
    lq_error error = lq_transit_begin(&transit, "a field in transit");
    return lq_transit_end(&transit, error ? error : convert(field, store, host, transit.data));
}

lq_error lq_spinor_field_load(lq_spinor_field *field, lq_canonical_spinor from)
{
    return move(field, false, from);
}

lq_error lq_spinor_field_store(const lq_spinor_field *field, lq_canonical_spinor to)
{
    return move(field, true, to);
}
