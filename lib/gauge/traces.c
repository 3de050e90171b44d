#include "gauge/traces.h"

#include "field/gauge_field.h"
#include "kernels/gauge/loops.h"

lq_error lq_traces(const lq_su3_field *links, double *plaquette, double *link_trace)
{
    const lq_lattice *lattice = links->lattice;
    double sums[2], volume = (double)lq_volume(lattice->extents);
    LQ_TRY(lq_run_plaquettes(lattice, links->precision, LQ_ALL_SITES,
                             &(lq_loop_arguments){links->data}));
    lq_lattice_total(lattice, 2, 0, lattice->extents.length[LQ_TIME], sums);
    *plaquette = sums[0] / (3 * 6 * volume);
    *link_trace = sums[1] / (3 * 4 * volume);
    return NULL;
}

lq_error lq_polyakov_loop(const lq_su3_field *links, double *re, double *im)
{
    const lq_lattice *lattice = links->lattice;
    double sums[2], slice_volume = lattice->stride[LQ_TIME];
    LQ_TRY(lq_run_polyakov_loop(lattice, links->precision, LQ_FIRST_SLICE,
                                &(lq_loop_arguments){links->data}));
    lq_lattice_total(lattice, 2, 0, 1, sums);
    *re = sums[0] / (3 * slice_volume);
    *im = sums[1] / (3 * slice_volume);
    return NULL;
}

lq_error lq_links_traces(const lq_links *links, double *plaquette, double *link_trace)
{
    lq_gauge_field field = {0};
    lq_error error = lq_gauge_field_prepare(&field, LQ_CPU, links->extents, LQ_DOUBLE);
    error = error ? error : lq_su3_field_load(&field.links, links, false);
    error = error ? error : lq_traces(&field.links, plaquette, link_trace);
    lq_gauge_field_free(&field);
    return error;
}
