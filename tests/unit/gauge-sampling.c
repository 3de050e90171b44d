/* The chain samples the Wilson action. share/doc/validation.md has the sources of the values. */
#include "gauge/traces.h"
#include "tests/unit/gauge.h"

enum { THERMALISATION = 100 };

static void expect_haar_moments(const lq_su3_field *links)
{
    ref_field u = plain_copy(links);
    size_t count = 4 * u.volume;
    const double exact[] = {0, 0, 1, 1, 2};
    double *series = calloc(count, sizeof *series);
    for (size_t k = 0; k < COUNT_OF(exact); k++) {
        for (size_t i = 0; i < count; i++) {
            double complex t = ref_trace(u.links[i / 4][i % 4]);
            double moments[] = {creal(t), cimag(t), creal(t * conj(t)), creal(t * t * t),
                                pow(cabs(t), 4)};
            series[i] = moments[k];
        }
        expect_mean(series, count, exact[k], 0, 0.015);
    }
    free(series);
    free(u.links);
}

static void hot_starts_follow_the_haar_measure(void **state)
{
    (void)state;
    lq_gauge_field field = thermalised("16", LQ_DOUBLE, 0, 0);
    expect_haar_moments(&field.links);
    lq_gauge_field_free(&field);
}

static void beta_zero_leads_from_unit_links_to_the_haar_measure(void **state)
{
    (void)state;
    lq_gauge_field field = thermalised("16", LQ_DOUBLE, 0, 0);
    expect_success(lq_su3_field_set_unit(&field.links));
    for (int update = 1; update <= 6; update++)
        expect_success(lq_heatbath_sweep(&(lq_heatbath){.beta = 0}, &field.links, SEED, update));
    expect_haar_moments(&field.links);
    lq_gauge_field_free(&field);
}

static void schwinger_dyson_identity_holds(void **state)
{
    (void)state;
    enum { FIELDS = 400 };
    const double betas[] = {0.5, 2, 5.7, 6.4, 30};
    for (size_t b = 0; b < COUNT_OF(betas); b++) {
        lq_gauge_field field =
            thermalised("4x6x4x2", b % 2 ? LQ_SINGLE : LQ_DOUBLE, betas[b], THERMALISATION);
        double series[FIELDS], trace, force;
        for (int i = 0; i < FIELDS; i++) {
            expect_success(lq_update_links(&(lq_heatbath){.beta = betas[b]}, &field.links, 1, SEED,
                                           THERMALISATION + 1 + i));
            ref_field u = plain_copy(&field.links);
            ref_schwinger_dyson(&u, &trace, &force);
            series[i] = betas[b] * force - 8 * trace;
            free(u.links);
        }
        expect_mean(series, FIELDS, 0, 0, 0.25);
        lq_gauge_field_free(&field);
    }
}

static void plaquettes_have_the_known_values(void **state)
{
    (void)state;
    const struct {
        const char *size;
        lq_precision precision;
        int updates, overrelax;
        double beta, value, error;
    } cases[] = {
        {"8", LQ_DOUBLE, 400, 0, 1, 0.0601302, 1e-7}, {"8", LQ_SINGLE, 400, 0, 2, 0.128811, 1e-6},
        {"8", LQ_DOUBLE, 400, 0, 3, 0.2050, 1e-4},    {"4", LQ_DOUBLE, 10000, 4, 6, 0.59682, 11e-5},
        {"8", LQ_DOUBLE, 1000, 4, 6, 0.59425, 12e-5}, {"8", LQ_SINGLE, 1000, 4, 6, 0.59425, 12e-5}};
    static double series[10000];
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        lq_gauge_field field =
            thermalised(cases[c].size, cases[c].precision, cases[c].beta, THERMALISATION);
        for (int i = 0; i < cases[c].updates; i++) {
            double link_trace;
            expect_success(lq_update_links(&(lq_heatbath){.beta = cases[c].beta}, &field.links,
                                           cases[c].overrelax, SEED, THERMALISATION + 1 + i));
            expect_success(lq_traces(&field.links, &series[i], &link_trace));
        }
        expect_mean(series, cases[c].updates, cases[c].value, cases[c].error, 2.5e-4);
        lq_gauge_field_free(&field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hot_starts_follow_the_haar_measure),
        cmocka_unit_test(beta_zero_leads_from_unit_links_to_the_haar_measure),
        cmocka_unit_test(schwinger_dyson_identity_holds),
        cmocka_unit_test(plaquettes_have_the_known_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
