/* Sweeps, measurements and resampling against plain code, replica by replica. */
#include "core/memory.h"
#include "ising/row.h"
#include "ising/words.h"
#include "tests/reference/ising.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    lq_ising_model model;
    plain_ising plain;
    lq_ising_population population;
} fixture;

typedef struct {
    uint32_t size, *family;
    int8_t *spins; /* [replica][site] */
} snapshot;

static fixture make_fixture(int dimensions, int length, bool disordered, uint32_t replicas)
{
    fixture made = {0};
    assert_null(lq_ising_make_shape(dimensions, length, LQ_FAILURE, &made.model.shape));
    if (disordered)
        assert_null(lq_ising_draw_couplings(&made.model, 1));
    made.plain =
        (plain_ising){dimensions, length, (int)made.model.shape.sites, made.model.couplings};
    assert_null(lq_ising_population_create(made.model.shape, replicas, LQ_CPU, &made.population));
    assert_null(lq_ising_set_model(&made.population, &made.model));
    assert_null(lq_ising_randomize(&made.population, 1));
    assert_null(lq_ising_measure(&made.population));
    return made;
}

static snapshot take_snapshot(const fixture *f)
{
    size_t size = f->population.state.size, sites = f->plain.sites;
    uint32_t *words = lq_new(sizeof *words * lq_ising_replica_words(f->model.shape, size));
    assert_null(lq_ising_get_replicas(&f->population, words));
    snapshot taken = {size, words, lq_new(size * sites)};
    for (size_t r = 0; r < size; r++)
        for (size_t site = 0; site < sites; site++)
            taken.spins[r * sites + site] =
                words[size + r / 32 * sites + site] >> r % 32 & 1 ? -1 : 1;
    return taken;
}

static void free_snapshot(snapshot taken)
{
    free(taken.family);
    free(taken.spins);
}

static void free_fixture(fixture *f)
{
    lq_ising_population_free(&f->population);
    free(f->model.couplings);
}

static void for_each_lattice(void (*check)(fixture *))
{
    static const int lattices[][3] = {{2, 2, 600}, {2, 4, 33},  {2, 6, 1100}, {2, 8, 70},
                                      {2, 30, 70}, {2, 96, 40}, {3, 2, 70},   {3, 6, 70},
                                      {3, 8, 70},  {3, 16, 33}, {3, 22, 33}};
    for (size_t i = 0; i < 2 * sizeof lattices / sizeof *lattices; i++) {
        fixture f = make_fixture(lattices[i / 2][0], lattices[i / 2][1], i % 2, lattices[i / 2][2]);
        check(&f);
        free_fixture(&f);
    }
}

/* A table that always accepts one class of flips and never the others leaves nothing to chance. */
static void check_sweeps(fixture *f)
{
    snapshot expected = take_snapshot(f);
    for (int c = 0; c < f->plain.dimensions; c++) {
        ising_acceptance table = {0};
        table.invert[c] = ~0u;
        assert_null(lq_ising_cpu.sweep(&f->population.state, &table, 0, 1));
        for (size_t r = 0; r < expected.size; r++)
            plain_ising_sweep(f->plain, 1u << c, expected.spins + r * f->plain.sites);
        snapshot found = take_snapshot(f);
        assert_memory_equal(found.spins, expected.spins, (size_t)found.size * f->plain.sites);
        free_snapshot(found);
    }
    free_snapshot(expected);
}

static void sweeps_flip_what_plain_code_flips(void **state)
{
    (void)state;
    for_each_lattice(check_sweeps);
}

static double mean_product(const int8_t *a, const int8_t *b, int sites)
{
    double sum = 0;
    for (int site = 0; site < sites; site++)
        sum += a[site] * (b ? b[site] : 1);
    return sum / sites;
}

static lq_ising_row plain_row(const fixture *f, snapshot now, double beta)
{
    lq_ising_row row = {.value[ISING_E_MIN] = INFINITY};
    double *value = row.value, n = now.size, pairs = 0;
    size_t sites = f->plain.sites, away = (now.size + 63) / 64 * 32;
    for (size_t r = 0, members = 1; r < now.size; r++, members++) {
        const int8_t *spins = now.spins + r * sites;
        double e = plain_ising_energy(f->plain, spins) / (double)sites;
        double m = mean_product(spins, NULL, f->plain.sites);
        value[ISING_E] += e / n;
        value[ISING_C] += e * e / n;
        value[ISING_E_MIN] = fmin(value[ISING_E_MIN], e);
        value[ISING_M_ABS] += fabs(m) / n;
        value[ISING_M2] += pow(m, 2) / n;
        value[ISING_M4] += pow(m, 4) / n;
        if (r + away < now.size && now.family[r + away] != now.family[r]) {
            double q = mean_product(spins, spins + away * sites, f->plain.sites);
            value[ISING_Q2] += pow(q, 2);
            value[ISING_Q4] += pow(q, 4);
            pairs++;
        }
        if (r + 1 == now.size || now.family[r + 1] != now.family[r]) {
            double share = (double)members / n;
            value[ISING_FAMILIES]++;
            value[ISING_RHO_T] += n * share * share;
            value[ISING_FAMILY_ENTROPY] -= share * log(share);
            members = 0;
        }
    }
    value[ISING_C] = beta * beta * (double)sites * (value[ISING_C] - pow(value[ISING_E], 2));
    value[ISING_Q2] /= pairs;
    value[ISING_Q4] /= pairs;
    return row;
}

static void check_row(fixture *f)
{
    static const int columns[] = {
        ISING_E,  ISING_C,        ISING_E_MIN, ISING_M_ABS,         ISING_M2, ISING_M4, ISING_Q2,
        ISING_Q4, ISING_FAMILIES, ISING_RHO_T, ISING_FAMILY_ENTROPY};
    assert_null(lq_ising_resample(&f->population, 0.5 / sqrt(f->plain.sites), 2));
    assert_null(lq_ising_sweep(&f->population, 0.6, 10, 3));
    assert_null(lq_ising_measure(&f->population));
    snapshot now = take_snapshot(f);
    lq_ising_row found = lq_ising_observe(&f->population, 0.6, NULL, 0),
                 plain = plain_row(f, now, 0.6);
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        double a = found.value[columns[i]], b = plain.value[columns[i]];
        assert_true(fabs(a - b) < 1e-8 || (isnan(a) && isnan(b)));
    }
    free_snapshot(now);
}

static void rows_are_plain_means_over_the_replicas(void **state)
{
    (void)state;
    for_each_lattice(check_row);
}

/* At the start each replica is a family, so a copy's family is its parent. */
static void check_resampling(fixture *f)
{
    size_t sites = f->plain.sites, copy = 0;
    double step = 1 / sqrt((double)sites), total = 0;
    snapshot old = take_snapshot(f);
    assert_null(lq_ising_resample(&f->population, step, 2));
    assert_null(lq_ising_measure(&f->population));
    snapshot new = take_snapshot(f);
    for (size_t r = 0; r < old.size; r++)
        total += exp(-step * plain_ising_energy(f->plain, old.spins + r * sites));
    for (size_t r = 0; r < old.size; r++) {
        double weight = exp(-step * plain_ising_energy(f->plain, old.spins + r * sites)),
               copies = 0;
        for (; copy < new.size &&new.family[copy] == r; copy++, copies++)
            assert_memory_equal(new.spins + copy *sites, old.spins + r * sites, sites);
        assert_true(fabs(copies - old.size * weight / total) < 1);
    }
    assert_int_equal(copy, new.size);
    free_snapshot(old);
    free_snapshot(new);
}

static void resampling_copies_in_order_and_by_weight(void **state)
{
    (void)state;
    for_each_lattice(check_resampling);
}

/* Values from an independent evaluation of the formula, and from enumeration. */
static void the_exact_solutions_agree(void **state)
{
    (void)state;
    exact_ising large = kaufman_ising(64, 0.44);
    assert_true(fabs(large.e + 1.4161212788) < 1e-8 && fabs(large.c - 2.2204979816) < 1e-7);
    assert_true(fabs(large.beta_free_energy + 0.9288763573) < 1e-9);
    for (int i = 1; i <= 3; i++) {
        exact_ising a = kaufman_ising(4, 0.3 * i);
        exact_ising b = enumerate_ising((plain_ising){2, 4, 16, NULL}, 0.3 * i);
        assert_true(fabs(a.e - b.e) + fabs(a.c - b.c) + fabs(a.s - b.s) < 1e-8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_flip_what_plain_code_flips),
        cmocka_unit_test(rows_are_plain_means_over_the_replicas),
        cmocka_unit_test(resampling_copies_in_order_and_by_weight),
        cmocka_unit_test(the_exact_solutions_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
