/* The kernels against plain code, on every pattern of odd and even half-lengths. */
#include "gauge/condition.h"
#include "gauge/traces.h"
#include "gauge/transform.h"
#include "tests/unit/gauge.h"

#include <stdio.h>

static void on_each_lattice(void check(lq_su3_field *links, ref_field *plain, double rounding))
{
    const char *others[] = {"2", "2x8x2x4", "10x2x4x2", "8x12x10x4", "12x4x8x4", "4x12x8x12"};
    for (int i = 0; i < 22; i++) {
        char pattern[16];
        snprintf(pattern, sizeof pattern, "%dx%dx%dx%d", i & 1 ? 6 : 4, i & 2 ? 6 : 4,
                 i & 4 ? 6 : 4, i & 8 ? 6 : 4);
        for (lq_precision precision = LQ_DOUBLE; precision <= LQ_SINGLE; precision++) {
            lq_gauge_field field = thermalised(i < 16 ? pattern : others[i - 16], precision, 6, 1);
            ref_field plain = plain_copy(&field.links);
            check(&field.links, &plain, precision == LQ_DOUBLE ? 2e-15 : 1e-6);
            free(plain.links);
            lq_gauge_field_free(&field);
        }
    }
}

static void check_traces(lq_su3_field *links, ref_field *plain, double rounding)
{
    double plaquette, link_trace, re, im;
    expect_success(lq_traces(links, &plaquette, &link_trace));
    expect_success(lq_polyakov_loop(links, &re, &im));
    expect_near(plaquette, ref_plaquette(plain), rounding);
    expect_near(link_trace, ref_link_trace(plain, 4), rounding);
    expect_near(cabs(re + I * im - ref_polyakov_loop(plain)), 0, rounding);
}

static void check_condition(lq_su3_field *links, ref_field *plain, double rounding)
{
    for (lq_gauge gauge = LQ_LANDAU; gauge <= LQ_COULOMB; gauge++) {
        int directions = gauge == LQ_LANDAU ? 4 : 3;
        double slices[12] = {0}, theta = 0, local = 0, worst = 0;
        for (size_t x = 0; x < plain->volume; x++) {
            double here = ref_local_theta(plain, directions, x);
            slices[ref_coordinate(plain, x, 3)] += here * plain->length[3] / (double)plain->volume;
            local = fmax(local, here);
        }
        for (int t = 0; t < plain->length[3]; t++) {
            theta += slices[t] / plain->length[3];
            worst = fmax(worst, slices[t]);
        }
        lq_gauge_condition found;
        expect_success(lq_measure_gauge_condition(links, NULL, gauge, &found));
        expect_near(found.functional, ref_link_trace(plain, directions), rounding);
        expect_near(found.theta, theta, 10 * rounding);
        expect_near(found.worst_theta, gauge == LQ_LANDAU ? theta : worst, 10 * rounding);
        expect_near(found.local_theta, local, 10 * rounding);
    }
}

/* A sweep magnifies rounding errors, since each pass builds on the last. */
static void check_overrelaxation(lq_su3_field *links, ref_field *plain, double rounding)
{
    double before = ref_plaquette(plain);
    expect_success(lq_overrelaxation_sweep(&(lq_heatbath){0}, links));
    ref_overrelax(plain);
    ref_field found = plain_copy(links);
    expect_near(distance(&found, plain), 0, 1000 * rounding);
    expect_near(ref_plaquette(&found), before, rounding);
    free(found.links);
}

static void check_transformation(lq_su3_field *links, ref_field *plain, double rounding)
{
    lq_su3_field g;
    lq_gauge_condition foreseen, found;
    expect_success(lq_su3_field_create(links->lattice, links->precision, 1, &g));
    expect_success(lq_su3_field_set_random(&g, SEED + 1));
    expect_success(lq_measure_gauge_condition(links, &g, LQ_LANDAU, &foreseen));
    expect_success(lq_transform_links(links, &g));
    expect_success(lq_measure_gauge_condition(links, NULL, LQ_LANDAU, &found));
    expect_near(found.theta, foreseen.theta, 10 * rounding);
    assert_true(fabs(found.functional - ref_link_trace(plain, 4)) > 1e-5);

    expect_success(lq_flip_centre(links, (int[]){1, 0, 2, 1}));
    ref_field moved = plain_copy(links);
    expect_near(ref_plaquette(&moved), ref_plaquette(plain), rounding);
    expect_near(cabs(ref_polyakov_loop(&moved) - cexp(2 * M_PI * I / 3) * ref_polyakov_loop(plain)),
                0, rounding);
    free(moved.links);
    lq_su3_field_free(&g);
}

static void traces_match(void **state)
{
    (void)state;
    on_each_lattice(check_traces);
}

static void gauge_conditions_match(void **state)
{
    (void)state;
    on_each_lattice(check_condition);
}

static void overrelaxation_matches_and_keeps_the_action(void **state)
{
    (void)state;
    on_each_lattice(check_overrelaxation);
}

static void transformations_and_flips_keep_closed_loops(void **state)
{
    (void)state;
    on_each_lattice(check_transformation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traces_match), cmocka_unit_test(gauge_conditions_match),
        cmocka_unit_test(overrelaxation_matches_and_keeps_the_action),
        cmocka_unit_test(transformations_and_flips_keep_closed_loops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
