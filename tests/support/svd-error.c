/* svd-error FILE: the largest relative error of the values on standard input against those in FILE,
 * in quadruple precision. The error of a zero is relative to the first value. */
#include "core/wide.h"

#include <stdio.h>

#ifdef __clang__
lq_wide strtof128(const char *text, char **end);
#endif

int main(int argc, char **argv)
{
    FILE *exact = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!exact)
        return EXIT_FAILURE;
    char expected[128], found[128];
    lq_wide first = 0;
    double worst = 0;
    int count = 0;
    for (; fscanf(exact, "%127s", expected) == 1; count++) {
        lq_wide value = strtof128(expected, NULL);
        first = count ? first : value;
        lq_wide other = scanf("%127s", found) == 1 ? strtof128(found, NULL) : NAN;
        double error = fabs((double)((other - value) / (value > 0 ? value : first)));
        worst = error > worst || isnan(error) ? error : worst;
    }
    fclose(exact);
    printf("%.1e\n", worst);
    return count > 0 && scanf("%127s", found) == EOF ? EXIT_SUCCESS : EXIT_FAILURE;
}
