#include "tests/reference/ising.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ENUMERATED = 16 };

static int moved(plain_ising model, int site, int axis, int step)
{
    int n = model.length, x = site % n, y = site / n % n, z = site / n / n;
    x = (x + n + step * (axis == 0)) % n;
    y = (y + n + step * (axis == 1)) % n;
    z = (z + n + step * (axis == 2)) % n;
    return x + n * (y + n * z);
}

static int bond_energy(plain_ising model, const int8_t *spins, int site, int axis)
{
    int coupling = model.couplings ? model.couplings[model.dimensions * site + axis] : 1;
    return -coupling * spins[site] * spins[moved(model, site, axis, 1)];
}

int plain_ising_energy(plain_ising model, const int8_t *spins)
{
    int energy = 0;
    for (int site = 0; site < model.sites; site++)
        for (int axis = 0; axis < model.dimensions; axis++)
            energy += bond_energy(model, spins, site, axis);
    return energy;
}

void plain_ising_sweep(plain_ising model, unsigned accepted, int8_t *spins)
{
    int n = model.length;
    for (int colour = 0; colour < 2; colour++)
        for (int site = 0; site < model.sites; site++) {
            if ((site % n + site / n % n + site / n / n) % 2 != colour)
                continue;
            int cost = 0;
            for (int axis = 0; axis < model.dimensions; axis++)
                cost -= 2 * (bond_energy(model, spins, site, axis) +
                             bond_energy(model, spins, moved(model, site, axis, -1), axis));
            if (cost <= 0 || accepted >> (cost / 4 - 1) & 1)
                spins[site] = (int8_t)-spins[site];
        }
}

/* The exponentials are taken out of the four products, which keeps them in range. */
static long double kaufman_ln_z(int length, long double beta)
{
    long double products[2][2] = {{1, 1}, {1, 1}}, exponents[2] = {0, 0};
    for (int k = 0; k < 2 * length; k++) {
        long double gamma = k ? acoshl(coshl(2 * beta) / tanhl(2 * beta) - cosl(M_PIl * k / length))
                              : 2 * beta + logl(tanhl(beta));
        long double size = fabsl(length * gamma / 2);
        exponents[k % 2] += size;
        products[k % 2][0] *= 1 + expl(-2 * size);
        products[k % 2][1] *= copysignl(-expm1l(-2 * size), gamma);
    }
    long double scale = fmaxl(exponents[0], exponents[1]), sum = 0;
    for (int odd = 0; odd < 2; odd++)
        sum += expl(exponents[odd] - scale) * (products[odd][0] + products[odd][1]);
    return logl(sum / 2) + scale + length * length / 2.0L * logl(2 * sinhl(2 * beta));
}

/* The derivatives are five-point differences, good to about 1e-9. */
exact_ising kaufman_ising(int length, double beta)
{
    long double h = 1e-4L * beta, f[5];
    for (int i = 0; i < 5; i++)
        f[i] = -kaufman_ln_z(length, beta + (i - 2) * h) / (length * length);
    long double e = (8 * (f[3] - f[1]) - (f[4] - f[0])) / (12 * h);
    long double slope = (16 * (f[3] + f[1]) - (f[4] + f[0]) - 30 * f[2]) / (12 * h * h);
    return (exact_ising){(double)e,    (double)(-beta * beta * slope),
                         (double)f[2], (double)(beta * e - f[2]),
                         NAN,          NAN,
                         NAN,          NAN};
}

exact_ising enumerate_ising(plain_ising model, double beta)
{
    int n = model.sites;
    double z = 0, e = 0, e2 = 0, m1 = 0, m2 = 0, m4 = 0, q2 = 0;
    double pairs[MAX_ENUMERATED][MAX_ENUMERATED] = {{0}};
    if (n > MAX_ENUMERATED)
        abort();
    for (unsigned state = 0; state < 1u << n; state++) {
        int8_t spins[MAX_ENUMERATED];
        double m = 0;
        for (int i = 0; i < n; i++) {
            spins[i] = state >> i & 1 ? 1 : -1;
            m += (double)spins[i] / n;
        }
        double energy = plain_ising_energy(model, spins), weight = exp(-beta * energy);
        z += weight;
        e += weight * energy;
        e2 += weight * energy * energy;
        m1 += weight * fabs(m);
        m2 += weight * m * m;
        m4 += weight * m * m * m * m;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                pairs[i][j] += weight * spins[i] * spins[j];
    }
    for (int i = 0; i < n * n; i++)
        q2 += pow(pairs[i / n][i % n] / z / n, 2);
    e /= z;
    return (exact_ising){e / n,       beta * beta * (e2 / z - e * e) / n,
                         -log(z) / n, (beta * e + log(z)) / n,
                         m1 / z,      m2 / z,
                         m4 / z,      q2};
}
