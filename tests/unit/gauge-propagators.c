#include "gauge/fix.h"
#include "gauge/ghost.h"
#include "gauge/gluon.h"
#include "tests/unit/gauge.h"

#include <string.h>

enum { MAX_CLASSES = 200 };

typedef struct {
    lq_gauge_field field;
    ref_field plain;
    lq_momenta momenta;
    double values[MAX_CLASSES];
} fixed;

static fixed fixed_field(const char *size, lq_gauge gauge, const char *momenta, bool with_zero)
{
    fixed f = {.field = thermalised(size, LQ_DOUBLE, 5.9, 30)};
    lq_fix_settings settings = {gauge, .tolerance = 1e-24, .omega = NAN, .max_iterations = 20000};
    lq_fixer fixer;
    lq_fix_result result;
    expect_success(lq_fixer_create(f.field.lattice, &settings, &fixer));
    expect_success(lq_fix_gauge(&fixer, &f.field.links, false, SEED, &result));
    lq_fixer_free(&fixer);
    f.plain = plain_copy(&f.field.links);
    f.momenta = (lq_momenta){f.field.lattice->extents, .directions = lq_gauge_directions(gauge)};
    expect_success(lq_choose_momenta(momenta, with_zero, &f.momenta));
    assert_in_range(f.momenta.count, 1, MAX_CLASSES);
    return f;
}

static void free_fixed(fixed *f)
{
    free(f->momenta.items);
    free(f->plain.links);
    lq_gauge_field_free(&f->field);
}

static double squared_norm(ref_matrix a)
{
    return creal(ref_trace(ref_product(a, ref_adjoint(a))));
}

/* The sum over mu, and at equal time over the slices, of tr A A^+. Checks that A is transverse. */
static double transverse_power(const ref_field *u, int directions, lq_momentum p)
{
    int n[4] = {(int)p.n[0], (int)p.n[1], (int)p.n[2], (int)p.n[3]};
    double power = 0;
    for (int t = 0; t < (directions == 4 ? 1 : u->length[3]); t++) {
        ref_matrix divergence = {0};
        n[3] = directions == 4 ? n[3] : t;
        for (int mu = 0; mu < directions; mu++) {
            ref_matrix a = ref_potential(u, directions, mu, n);
            divergence = ref_sum(divergence, 2 * sin(M_PI * n[mu] / u->length[mu]), a);
            power += squared_norm(a);
        }
        expect_near(squared_norm(divergence), 0, 1e-18);
    }
    return power;
}

static void gluon_is_transverse_matches_a_plain_sum_and_obeys_parseval(void **state)
{
    (void)state;
    for (lq_gauge gauge = LQ_LANDAU; gauge <= LQ_COULOMB; gauge++) {
        fixed f = fixed_field("4x6x4x4", gauge, "all", true);
        int directions = f.momenta.directions;
        double volume = (double)f.plain.volume, in_momenta = 0, in_space = 0, momenta = 0;
        expect_success(lq_gluon_propagator(&f.field.links, &f.momenta, f.values));
        for (size_t i = 0; i < f.momenta.count; i++) {
            lq_momentum class[LQ_MAX_EQUIVALENTS];
            int size = lq_equivalent_momenta(&f.momenta, f.momenta.items[i], false, class);
            double power = 0, norm = 8 * (i == 0 ? directions : directions - 1) * volume / 2;
            for (int k = 0; k < size; k++)
                power += transverse_power(&f.plain, directions, class[k]) / size;
            expect_near(f.values[i], power / norm, 1e-13 * f.values[i]);
            in_momenta += size * norm * f.values[i];
            momenta += size;
        }
        for (size_t x = 0; x < f.plain.volume; x++)
            for (int mu = 0; mu < directions; mu++)
                in_space += squared_norm(ref_algebra(f.plain.links[x][mu]));
        expect_near(momenta, gauge == LQ_LANDAU ? volume : volume / 4, 0);
        expect_near(in_momenta / momenta, in_space, 1e-13 * in_space);
        free_fixed(&f);
    }
}

static void ghost_is_free_on_unit_links(void **state)
{
    (void)state;
    for (lq_gauge gauge = LQ_LANDAU; gauge <= LQ_COULOMB; gauge++) {
        fixed f = fixed_field("4x6x2x8", gauge, "all", false);
        expect_success(lq_su3_field_set_unit(&f.field.links));
        expect_success(lq_ghost_propagator(&f.field.links, &f.momenta, f.values));
        for (size_t i = 0; i < f.momenta.count; i++) {
            double squared = 0;
            for (int mu = 0; mu < 4; mu++)
                squared += 2 - 2 * cos(2 * M_PI * f.momenta.items[i].n[mu] / f.plain.length[mu]);
            expect_near(f.values[i] * squared, 1, 1e-11);
        }
        free_fixed(&f);
    }
}

static void ghost_matches_a_dense_inverse(void **state)
{
    (void)state;
    for (lq_gauge gauge = LQ_LANDAU; gauge <= LQ_COULOMB; gauge++) {
        fixed f =
            fixed_field(gauge == LQ_LANDAU ? "4" : "4x6x4x2", gauge, "axis:1,diagonal", false);
        double *factor = ref_faddeev_popov_factor(&f.plain, f.momenta.directions);
        expect_success(lq_ghost_propagator(&f.field.links, &f.momenta, f.values));
        for (size_t i = 0; i < f.momenta.count; i++) {
            lq_momentum class[LQ_MAX_EQUIVALENTS];
            int size = lq_equivalent_momenta(&f.momenta, f.momenta.items[i], false, class);
            double mean = 0;
            for (const lq_momentum *p = class; p < class + size; p++)
                mean += ref_ghost(&f.plain, factor,
                                  (int[]){(int)p->n[0], (int)p->n[1], (int)p->n[2], (int)p->n[3]}) /
                        size;
            expect_near(f.values[i], mean, 1e-9 * mean);
        }
        free(factor);
        free_fixed(&f);
    }
}

/* Unit links times a centre element obey the gauge condition, at a minimum of the functional. */
static void ghost_refuses_a_field_that_is_not_at_a_maximum(void **state)
{
    (void)state;
    fixed f = fixed_field("4", LQ_LANDAU, "axis", false);
    lq_links links = {f.field.lattice->extents, LQ_DOUBLE, .rows = 2};
    double complex(*rows)[6] = links.data = calloc(1, lq_links_size(&links));
    for (size_t i = 0; i < 4 * f.plain.volume; i++)
        rows[i][0] = rows[i][4] = cexp(2 * M_PI * I / 3);
    expect_success(lq_su3_field_load(&f.field.links, &links, false));
    lq_error error = lq_ghost_propagator(&f.field.links, &f.momenta, f.values);
    assert_true(error && strstr(error->message, "not at a maximum"));
    lq_error_free(error);
    free(rows);
    free_fixed(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gluon_is_transverse_matches_a_plain_sum_and_obeys_parseval),
        cmocka_unit_test(ghost_is_free_on_unit_links),
        cmocka_unit_test(ghost_matches_a_dense_inverse),
        cmocka_unit_test(ghost_refuses_a_field_that_is_not_at_a_maximum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
