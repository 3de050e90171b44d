/* ar1 ROWS COLUMNS TAU SEED [DIGITS]: a wide table c0, c1, ... of independent AR(1) series with
 * mean 0, variance 1 and an integrated autocorrelation time of TAU. */
#include "tests/reference/autocorrelation.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    long rows = atol(argv[1]), columns = atol(argv[2]);
    int digits = argc > 5 ? atoi(argv[5]) : 8;
    double tau = atof(argv[3]), *state = malloc((size_t)columns * sizeof *state);
    srand48(atol(argv[4]));
    for (long j = 0; j < columns; j++) {
        printf("c%ld%c", j, j + 1 < columns ? '\t' : '\n');
        state[j] = reference_ar1_step(0, 0.5);
    }
    for (long i = 0; i < rows; i++)
        for (long j = 0; j < columns; j++) {
            state[j] = reference_ar1_step(state[j], tau);
            printf("%.*g%c", digits, state[j], j + 1 < columns ? '\t' : '\n');
        }
    free(state);
    return 0;
}
