#include "field/su3_field.h"

#include "kernels/gauge/copy.h"
#include "kernels/gauge/fill.h"

lq_error lq_su3_field_create(const lq_lattice *lattice, lq_precision precision, int slots,
                             lq_su3_field *field)
{
    *field = (lq_su3_field){lattice, precision, slots, NULL};
    return lq_lattice_allocate(lattice, precision, slots * 12,
                               slots == 1 ? "a gauge transformation" : "a gauge field",
                               &field->data);
}

void lq_su3_field_free(lq_su3_field *field)
{
    if (field->lattice)
        lq_device_free(field->lattice->device, field->data);
    *field = (lq_su3_field){0};
}

void lq_su3_field_swap(lq_su3_field *a, lq_su3_field *b)
{
    lq_su3_field old = *a;
    *a = *b;
    *b = old;
}

static lq_error fill(lq_su3_field *field, bool random, uint64_t key)
{
    lq_fill_arguments arguments = {field->data, field->slots, random, key};
    return lq_run_fill(field->lattice, field->precision, LQ_ALL_SITES, &arguments);
}

lq_error lq_su3_field_set_unit(lq_su3_field *field)
{
    return fill(field, false, 0);
}

lq_error lq_su3_field_set_random(lq_su3_field *field, uint64_t key)
{
    return fill(field, true, key);
}

static lq_stored_matrices stored(const lq_su3_field *field)
{
    return (lq_stored_matrices){field->data, field->precision, 0};
}

static lq_error copy(const lq_su3_field *shape, lq_stored_matrices to, lq_stored_matrices from,
                     bool project)
{
    lq_copy_arguments arguments = {from, to, shape->slots, project};
    return lq_run_copy_matrices(shape->lattice, LQ_DOUBLE, LQ_ALL_SITES, &arguments);
}

static bool gains_precision(lq_precision to, lq_precision from)
{
    return lq_real_size(to) > lq_real_size(from);
}

lq_error lq_su3_field_copy(lq_su3_field *to, const lq_su3_field *from)
{
    return copy(to, stored(to), stored(from), gains_precision(to->precision, from->precision));
}

static lq_error move(const lq_su3_field *field, bool store, const lq_links *links, bool project)
{
    size_t size = lq_links_size(links) / LQ_DIRECTIONS * field->slots;
    lq_transit transit = {field->lattice->device, links->data, size, .is_filled = store};
    lq_error error = lq_transit_begin(&transit, "a field in transit");
    lq_stored_matrices own = stored(field),
                       canonical = {transit.data, links->precision, links->rows};
    if (!error)
        error = copy(field, store ? canonical : own, store ? own : canonical, project);
    return lq_transit_end(&transit, error);
}

lq_error lq_su3_field_load(lq_su3_field *field, const lq_links *links, bool project)
{
    project &= links->foreign || gains_precision(field->precision, links->precision);
    return move(field, false, links, project);
}

lq_error lq_su3_field_store(const lq_su3_field *field, const lq_links *links)
{
    return move(field, true, links, false);
}
