#include "gauge/loops.h"

#include "core/memory.h"
#include "gauge/action.h"
#include "kernels/gauge/clover.h"

#include <math.h>
#include <stdlib.h>

lq_error lq_clover(const lq_su3_field *links, double *energy, double *charge)
{
    const lq_lattice *lattice = links->lattice;
    LQ_TRY(lq_run_clover_sums(lattice, links->precision, LQ_ALL_SITES,
                              &(lq_loop_arguments){.links = links->data}));
    *energy = lq_lattice_sum(lattice, 0) / (16 * (double)lq_volume(lattice->extents));
    *charge = lq_lattice_sum(lattice, 1) / (16 * 4 * M_PI * M_PI);
    return NULL;
}

lq_error lq_rectangle(const lq_su3_field *links, double *rectangle)
{
    lq_shapes shapes = lq_planar_shapes(0, 1);
    lq_action action;
    double sum = 0;
    lq_error error = lq_action_create(&shapes, links->lattice, &action);
    error = error ? error : lq_action_value(&action, links, &sum);
    *rectangle = 1 - sum / (12 * (double)lq_volume(links->lattice->extents));
    lq_action_free(&action);
    return error;
}

static lq_error loops_of_width(const lq_su3_field *links, lq_wilson_loop_arguments a,
                               uint32_t max_t, double *loops)
{
    const lq_lattice *lattice = links->lattice;
    LQ_TRY(lq_run_extend_lines(lattice, links->precision, LQ_ALL_SITES, &a));
    for (a.t = 0; a.t < max_t; a.t += a.steps) {
        a.steps = max_t - a.t < LQ_LOOP_STEPS ? max_t - a.t : LQ_LOOP_STEPS;
        LQ_TRY(lq_run_wilson_loops(lattice, links->precision, LQ_ALL_SITES, &a));
        for (uint32_t i = 0; i < a.steps; i++)
            loops[a.t + i] =
                lq_lattice_sum(lattice, (int)i) / (9 * (double)lq_volume(lattice->extents));
    }
    return NULL;
}

lq_error lq_wilson_loops(const lq_su3_field *links, int time, uint32_t max_r, uint32_t max_t,
                         double *loops)
{
    lq_su3_field lines = {0}, carried = {0};
    lq_error error = lq_su3_field_create(links->lattice, links->precision, 3, &lines);
    error = error ? error : lq_su3_field_create(links->lattice, links->precision, 3, &carried);
    for (uint32_t r = 1; !error && r <= max_r; r++)
        error = loops_of_width(
            links, (lq_wilson_loop_arguments){links->data, lines.data, carried.data, time, .r = r},
            max_t, loops + (size_t)(r - 1) * max_t);
    lq_su3_field_free(&carried);
    lq_su3_field_free(&lines);
    return error;
}

static double correlation(const lq_lattice *lattice, const double (*traces)[2], uint32_t r)
{
    long double sum = 0;
    for (int mu = 0; mu < LQ_TIME; mu++) {
        uint32_t block = lattice->stride[mu + 1], shift = r * lattice->stride[mu];
        for (uint32_t first = 0; first < lattice->stride[LQ_TIME]; first += block)
            for (uint32_t i = 0; i < block; i++) {
                const double *a = traces[first + i], *b = traces[first + (i + shift) % block];
                sum += a[0] * b[0] + a[1] * b[1];
            }
    }
    return (double)(sum / (27.0 * lattice->stride[LQ_TIME]));
}

lq_error lq_polyakov_correlator(const lq_su3_field *links, uint32_t max_r, double *correlator)
{
    const lq_lattice *lattice = links->lattice;
    size_t size = 2 * sizeof(double) * lattice->stride[LQ_TIME];
    void *traces;
    LQ_TRY(lq_allocate(size, "Polyakov loops", &traces));
    lq_transit transit = {lattice->device, traces, size, .is_filled = true};
    lq_error error = lq_transit_begin(&transit, "Polyakov loops");
    error = error ? error
                  : lq_run_polyakov_loop(lattice, links->precision, LQ_FIRST_SLICE,
                                         &(lq_loop_arguments){links->data, transit.data});
    error = lq_transit_end(&transit, error);
    for (uint32_t r = 0; !error && r <= max_r; r++)
        correlator[r] = correlation(lattice, traces, r);
    free(traces);
    return error;
}
