#include "ising/acceptance.h"

#include <math.h>

enum { TARGETS = ISING_GROUP * ISING_ROWS };

/* With this mean, more than ISING_MAX_DARTS darts are less likely than 2^-40. */
static const double MAX_MEAN_DARTS = 56;

/* What a binary digit costs, in darts. It shapes the random stream, so it is the same on every
 * device. */
static const double DIGIT_COST = 8;

/* The probability that is drawn: that of accepting or of rejecting, whichever is less. */
static double rarer_chance(uint32_t c, double beta, bool *rejects)
{
    double exponent = -4 * (c + 1.0) * beta;
    *rejects = exp(exponent) > 0.5;
    return *rejects ? -expm1(exponent) : exp(exponent);
}

/* A bit that the digits leave clear escapes all darts with probability exp(-mean / TARGETS). */
static double mean_darts(double chance, uint32_t planes)
{
    double leading = ldexp(floor(ldexp(chance, (int)planes)), -(int)planes);
    return -TARGETS * log1p(-(chance - leading) / (1 - leading));
}

/* A warp throws until its unluckiest thread is done, about two deviations above the mean. */
static double cost_of(uint32_t dimensions, double beta, uint32_t planes)
{
    double cost = DIGIT_COST * planes;
    for (uint32_t c = 0; c < dimensions; c++) {
        bool rejects;
        double mean = mean_darts(rarer_chance(c, beta, &rejects), planes);
        cost += mean > MAX_MEAN_DARTS ? INFINITY : mean + 2 * sqrt(mean);
    }
    return cost;
}

/* Summed from the far end, so that small tails keep their digits. */
static void tabulate_poisson_tail(double mean, uint32_t *more_than)
{
    long double exactly[ISING_MAX_DARTS + 1] = {expl(-mean)}, tail = 0;
    for (int n = 1; n <= ISING_MAX_DARTS; n++)
        exactly[n] = exactly[n - 1] * mean / n;
    for (int n = ISING_MAX_DARTS - 1; n >= 0; n--) {
        tail += exactly[n + 1];
        more_than[n] = (uint32_t)fmin(rint((double)tail * 0x1p32), UINT32_MAX);
    }
}

ising_acceptance lq_ising_acceptance(uint32_t dimensions, double beta)
{
    ising_acceptance table = {0};
    double least = INFINITY;
    for (uint32_t planes = 0; planes <= ISING_MAX_PLANES; planes++) {
        double cost = cost_of(dimensions, beta, planes);
        if (cost < least) {
            least = cost;
            table.planes = planes;
        }
    }
    for (uint32_t c = 0; c < dimensions; c++) {
        bool rejects;
        double chance = rarer_chance(c, beta, &rejects);
        uint32_t digits = (uint32_t)ldexp(chance, (int)table.planes);
        table.invert[c] = rejects ? ~0u : 0;
        for (uint32_t plane = 0; plane < table.planes; plane++)
            table.digit[plane][c] = -(digits >> plane & 1);
        tabulate_poisson_tail(mean_darts(chance, table.planes), table.more_than[c]);
    }
    return table;
}
