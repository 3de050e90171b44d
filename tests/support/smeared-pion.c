/* smeared-pion KAPPA CSW RADIUS: the pion of the reference operator on the 4^4 links on standard
 * input, from a Gaussian at the origin and with quarks that are periodic in time. */
#include "tests/reference/dirac.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { L = 4, SLICE = L * L * L, VOLUME = L * SLICE, ITERATIONS = 60 };

static double gaussian(const ref_field *u, size_t x, double radius)
{
    double squared = 0;
    for (int mu = 0; mu < 3; mu++)
        squared += pow(fmin(ref_coordinate(u, x, mu), L - ref_coordinate(u, x, mu)), 2);
    return x < SLICE ? exp(-squared / (radius * radius)) : 0;
}

/* By x += b - D x, which converges for a heavy quark. */
static void add_column(const ref_field *u, ref_quark quark, double radius, int column, double *pion)
{
    ref_spinor solution[VOLUME] = {0}, image[VOLUME];
    for (int i = 0; i < ITERATIONS; i++) {
        ref_dirac(u, quark, solution, image);
        for (size_t x = 0; x < VOLUME; x++)
            for (int k = 0; k < 12; k++)
                solution[x].e[k / 3][k % 3] +=
                    (k == column) * gaussian(u, x, radius) - image[x].e[k / 3][k % 3];
    }
    for (size_t x = 0; x < VOLUME; x++)
        pion[x / SLICE] += creal(ref_spinor_dot(&solution[x], &solution[x]));
}

int main(int argc, char **argv)
{
    static double rows[VOLUME * 4 * 12];
    if (argc != 4 || fread(rows, sizeof rows, 1, stdin) != 1)
        return EXIT_FAILURE;
    ref_field u = ref_field_from_rows((int[]){L, L, L, L}, rows);
    for (size_t x = VOLUME - SLICE; x < VOLUME; x++)
        u.links[x][3] = ref_sum((ref_matrix){0}, -1, u.links[x][3]);
    ref_quark quark = {strtod(argv[1], NULL), 0, strtod(argv[2], NULL)};
    double pion[L] = {0};
    for (int column = 0; column < 12; column++)
        add_column(&u, quark, strtod(argv[3], NULL), column, pion);
    for (int t = 0; t < L; t++)
        printf("%.9g\n", pion[t]);
    free(u.links);
    return EXIT_SUCCESS;
}
