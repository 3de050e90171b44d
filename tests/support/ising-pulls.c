/* ising-pulls L [DIMENSIONS [J]...] < TABLES
 * Compares the rows of lq-pa-ising --combine with Kaufman's solution or, given the dimensions, with
 * an enumeration. A pull is a deviation over its error. Prints for each observable its name, the
 * number of pulls, their mean, their root mean square, the largest size, and the chance that one
 * pull is so large, by Student's t with a degree of freedom less than there are runs. */
#include "table/reader.h"
#include "tests/reference/ising.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { OBSERVABLES = 11, MAX_BONDS = 48 };

static const char *const names[OBSERVABLES] = {"e",
                                               "c",
                                               "beta_free_energy",
                                               "s",
                                               "m_abs",
                                               "m2",
                                               "m4",
                                               "q2",
                                               "e_reweighted",
                                               "c_reweighted",
                                               "beta_free_energy_reweighted"};

typedef struct {
    plain_ising model;
    double runs;
    struct {
        double count, sum, squares, largest;
    } pulls[OBSERVABLES];
} comparison;

static lq_error take_row(lq_row *row, void *context)
{
    comparison *with = context;
    double beta, value, error;
    if (lq_row_column(row, "runs") < 0)
        return lq_fail(LQ_FAILURE, "this is no table of --combine");
    LQ_TRY(lq_row_number(row, 0, &beta));
    LQ_TRY(lq_row_number(row, lq_row_column(row, "runs"), &with->runs));
    if (beta == 0)
        return NULL;
    exact_ising x = with->model.dimensions ? enumerate_ising(with->model, beta)
                                           : kaufman_ising(with->model.length, beta);
    double exact[OBSERVABLES] = {x.e, x.c, x.beta_free_energy, x.s, x.m_abs, x.m2, x.m4, x.q2,
                                 x.e, x.c, x.beta_free_energy};
    for (int i = 0; i < OBSERVABLES; i++) {
        int column = lq_row_column(row, names[i]);
        if (column < 0 || isnan(exact[i]))
            continue;
        LQ_TRY(lq_row_number(row, column, &value));
        LQ_TRY(lq_row_number(row, column + 1, &error));
        double pull = (value - exact[i]) / error;
        if (!isfinite(pull))
            return lq_fail(LQ_FAILURE, "%s has no pull", names[i]);
        with->pulls[i].count++;
        with->pulls[i].sum += pull;
        with->pulls[i].squares += pull * pull;
        with->pulls[i].largest = fmax(with->pulls[i].largest, fabs(pull));
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3 + MAX_BONDS)
        return 2;
    int8_t couplings[MAX_BONDS];
    for (int i = 3; i < argc; i++)
        couplings[i - 3] = (int8_t)atoi(argv[i]);
    int length = atoi(argv[1]), dimensions = argc > 2 ? atoi(argv[2]) : 0;
    comparison with = {
        .model = {dimensions, length, (int)pow(length, dimensions), argc > 3 ? couplings : NULL}};
    lq_error error = lq_read_tables((const char *[]){"-", NULL}, false, take_row, &with);
    if (error) {
        fprintf(stderr, "ising-pulls: %s\n", error->message);
        return 1;
    }
    for (int i = 0; i < OBSERVABLES; i++) {
        double count = with.pulls[i].count;
        if (count > 0)
            printf("%s %.0f %.3f %.3f %.3f %.3g\n", names[i], count, with.pulls[i].sum / count,
                   sqrt(with.pulls[i].squares / count), with.pulls[i].largest,
                   2 * gsl_cdf_tdist_Q(with.pulls[i].largest, with.runs - 1));
    }
    return 0;
}
