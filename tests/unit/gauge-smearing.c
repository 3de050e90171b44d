#include "gauge/flow.h"
#include "gauge/loops.h"
#include "gauge/smear.h"
#include "gauge/transform.h"
#include "tests/unit/gauge.h"

static const lq_smearing SMEARINGS[] = {
    {LQ_APE, {0.6}, false, 1}, {LQ_STOUT, {0.1}, false, 1}, {LQ_HYP, {0.75, 0.6, 0.3}, false, 1},
    {LQ_APE, {0.6}, true, 1},  {LQ_STOUT, {0.1}, true, 1},  {LQ_HYP, {0.6, 0.3}, true, 1}};
enum { WILSON_FLOW = COUNT_OF(SMEARINGS), SYMANZIK_FLOW, SMOOTHINGS };

static uint64_t flow_for(lq_su3_field *links, lq_flow_settings settings, double time)
{
    lq_flow flow;
    expect_success(lq_flow_create(&settings, links, &flow));
    expect_success(lq_flow_on(&flow, links, time));
    uint64_t steps = flow.steps;
    lq_flow_free(&flow);
    return steps;
}

static void smooth(lq_su3_field *links, int which)
{
    if (which < WILSON_FLOW)
        expect_success(lq_smear(links, &SMEARINGS[which]));
    else
        flow_for(links,
                 (lq_flow_settings){which == WILSON_FLOW ? LQ_WILSON : LQ_SYMANZIK, 0.01, NAN},
                 0.1);
}

/* Links diag(exp(i phi), exp(-i phi), 1) on 8^4. */
static lq_gauge_field abelian_field(double phi(const int x[4], int mu))
{
    lq_gauge_field field = thermalised("8", LQ_DOUBLE, 0, 0);
    lq_links links = {field.lattice->extents, LQ_DOUBLE, .rows = 2};
    double complex(*rows)[6] = links.data = calloc(1, lq_links_size(&links));
    for (int i = 0; i < 4 * 4096; i++) {
        rows[i][0] = cexp(I * phi((int[]){i >> 2 & 7, i >> 5 & 7, i >> 8 & 7, i >> 11}, i & 3));
        rows[i][4] = conj(rows[i][0]);
    }
    expect_success(lq_su3_field_load(&field.links, &links, false));
    free(rows);
    return field;
}

static double small_wave(const int x[4], int mu)
{
    return mu == 0 ? 1e-6 * cos(2 * M_PI * x[1] / 4) : 0;
}

static double constant_flux(const int x[4], int mu)
{
    return 2 * M_PI / 64 * (mu % 2 ? x[mu - 1] : x[mu] == 7 ? -8 * x[mu + 1] : 0);
}

static void a_small_wave_is_damped_as_in_perturbation_theory(void **state)
{
    (void)state;
    const double p2 = 2;
    const double factors[SMOOTHINGS] = {1 - 0.6 * p2 / 6,
                                        1 - 0.1 * p2,
                                        1 - 0.75 * (1 + 0.6 * 1.3) * p2 / 6,
                                        1 - 0.6 * p2 / 4,
                                        1 - 0.1 * p2,
                                        1 - 0.6 * 1.3 * p2 / 4,
                                        exp(-0.1 * p2),
                                        exp(-0.1 * (p2 + p2 * p2 / 12))};
    for (int which = 0; which < SMOOTHINGS; which++) {
        lq_gauge_field field = abelian_field(small_wave);
        smooth(&field.links, which);
        ref_field u = plain_copy(&field.links);
        expect_near(1e6 * carg(u.links[0][0].e[0][0]), factors[which], 2e-7);
        free(u.links);
        lq_gauge_field_free(&field);
    }
}

static void constant_flux_has_its_exact_charge_and_stays(void **state)
{
    (void)state;
    lq_gauge_field field = abelian_field(constant_flux);
    for (int which = 0; which < SMOOTHINGS; which++) {
        double energy, charge, sine = sin(2 * M_PI / 64);
        smooth(&field.links, which);
        expect_success(lq_clover(&field.links, &energy, &charge));
        expect_near(charge, 4096 * sine * sine / (2 * M_PI * M_PI), 1e-12);
        expect_near(energy, 4 * sine * sine, 1e-14);
    }
    lq_gauge_field_free(&field);
}

static void smoothing_is_covariant_and_the_clover_invariant(void **state)
{
    (void)state;
    for (int which = 0; which < 2 * SMOOTHINGS; which++) {
        lq_gauge_field field = thermalised("4x6x4x4", LQ_DOUBLE, which % 2 ? 5.7 : 0, 3);
        lq_su3_field twin = twin_of(&field.links), g;
        double energy[2], charge[2];
        expect_success(lq_su3_field_create(field.lattice, LQ_DOUBLE, 1, &g));
        expect_success(lq_su3_field_set_random(&g, SEED + 1));
        expect_success(lq_transform_links(&twin, &g));
        smooth(&twin, which / 2);
        smooth(&field.links, which / 2);
        expect_success(lq_clover(&twin, &energy[0], &charge[0]));
        expect_success(lq_clover(&field.links, &energy[1], &charge[1]));
        expect_near(energy[0], energy[1], 1e-13);
        expect_near(charge[0], charge[1], 1e-12);
        expect_success(lq_transform_links(&field.links, &g));
        expect_near(distance_between(&twin, &field.links), 0, 1e-11);
        lq_su3_field_free(&g);
        lq_su3_field_free(&twin);
        lq_gauge_field_free(&field);
    }
}

static void spatial_smearing_leaves_the_t_links(void **state)
{
    (void)state;
    for (int which = 3; which < 6; which++) {
        lq_gauge_field field = thermalised("4", LQ_DOUBLE, 6, 3);
        ref_field before = plain_copy(&field.links);
        smooth(&field.links, which);
        ref_field after = plain_copy(&field.links);
        for (size_t x = 0; x < before.volume; x++)
            assert_memory_equal(&before.links[x][3], &after.links[x][3], sizeof(ref_matrix));
        assert_true(ref_wilson_loop(&after, 0, 1, 1, 1) >
                    ref_wilson_loop(&before, 0, 1, 1, 1) + 0.1);
        free(before.links);
        free(after.links);
        lq_gauge_field_free(&field);
    }
}

static void the_flow_is_of_third_order_and_can_adapt_its_steps(void **state)
{
    (void)state;
    for (lq_action_name action = LQ_WILSON; action <= LQ_SYMANZIK; action++) {
        lq_gauge_field field = thermalised("4", LQ_DOUBLE, 6, 20);
        const lq_flow_settings settings[] = {
            {action, 0.001, NAN}, {action, 0.02, NAN}, {action, 0.01, NAN}, {action, 0.1, 1e-5}};
        lq_su3_field flowed[4];
        double errors[4];
        uint64_t steps = 0;
        for (int i = 0; i < 4; i++) {
            flowed[i] = twin_of(&field.links);
            steps = flow_for(&flowed[i], settings[i], 2);
            errors[i] = distance_between(&flowed[i], &flowed[0]);
        }
        expect_near(log2(errors[1] / errors[2]), 3, 0.2);
        assert_true(errors[3] < 1e-5 * (double)steps && steps < 200);
        for (int i = 0; i < 4; i++)
            lq_su3_field_free(&flowed[i]);
        lq_gauge_field_free(&field);
    }
}

static void loops_match_plain_code(void **state)
{
    (void)state;
    enum { MAX_R = 3, MAX_T = 9 };
    lq_gauge_field field = thermalised("4x6x4x10", LQ_DOUBLE, 7, 10);
    ref_field u = plain_copy(&field.links);
    double loops[MAX_R * MAX_T], correlator[MAX_R + 1], rectangle, plain = 0;
    expect_success(lq_wilson_loops(&field.links, LQ_TIME, MAX_R, MAX_T, loops));
    for (int i = 0; i < MAX_R * MAX_T; i++) {
        double sum = 0;
        for (int mu = 0; mu < 3; mu++)
            sum += ref_wilson_loop(&u, mu, i / MAX_T + 1, 3, i % MAX_T + 1);
        expect_near(loops[i], sum / 3, 1e-14);
    }
    expect_success(lq_polyakov_correlator(&field.links, MAX_R, correlator));
    for (int r = 0; r <= MAX_R; r++)
        expect_near(correlator[r], ref_polyakov_correlator(&u, r), 1e-14);
    expect_success(lq_rectangle(&field.links, &rectangle));
    for (int i = 0; i < 16; i++)
        plain += i / 4 == i % 4 ? 0 : ref_wilson_loop(&u, i / 4, 2, i % 4, 1) / 12;
    expect_near(rectangle, plain, 1e-14);
    free(u.links);
    lq_gauge_field_free(&field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_wave_is_damped_as_in_perturbation_theory),
        cmocka_unit_test(constant_flux_has_its_exact_charge_and_stays),
        cmocka_unit_test(smoothing_is_covariant_and_the_clover_invariant),
        cmocka_unit_test(spatial_smearing_leaves_the_t_links),
        cmocka_unit_test(the_flow_is_of_third_order_and_can_adapt_its_steps),
        cmocka_unit_test(loops_match_plain_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
