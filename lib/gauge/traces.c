#include "gauge/traces.h"

#include "kernels/gauge/loops.h"

lq_error lq_traces(const lq_su3_field *links, double *plaquette, double *link_trace)
{
    const lq_lattice *lattice = links->lattice;
    double volume = (double)lq_volume(lattice->extents);
    LQ_TRY(lq_run_plaquettes(lattice, links->precision, LQ_ALL_SITES,
                             &(lq_loop_arguments){.links = links->data}));
    *plaquette = lq_lattice_sum(lattice, 0) / (3 * 6 * volume);
    *link_trace = lq_lattice_sum(lattice, 1) / (3 * 4 * volume);
    return NULL;
}

lq_error lq_polyakov_loop(const lq_su3_field *links, double *re, double *im)
{
    const lq_lattice *lattice = links->lattice;
    double slice_volume = lattice->stride[LQ_TIME];
    LQ_TRY(lq_run_polyakov_loop(lattice, links->precision, LQ_FIRST_SLICE,
                                &(lq_loop_arguments){.links = links->data}));
    *re = lq_sum_over_slices(lattice, 0, 0, 1) / (3 * slice_volume);
    *im = lq_sum_over_slices(lattice, 1, 0, 1) / (3 * slice_volume);
    return NULL;
}
