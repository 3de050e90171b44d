#include "tests/reference/gauge.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

ref_matrix ref_product(ref_matrix a, ref_matrix b)
{
    ref_matrix m = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                m.e[i][j] += a.e[i][k] * b.e[k][j];
    return m;
}

ref_matrix ref_adjoint(ref_matrix a)
{
    ref_matrix m;
    for (int i = 0; i < 9; i++)
        m.e[i / 3][i % 3] = conj(a.e[i % 3][i / 3]);
    return m;
}

ref_matrix ref_sum(ref_matrix a, double complex factor, ref_matrix b)
{
    for (int i = 0; i < 9; i++)
        a.e[i / 3][i % 3] += factor * b.e[i / 3][i % 3];
    return a;
}

double complex ref_trace(ref_matrix a)
{
    return a.e[0][0] + a.e[1][1] + a.e[2][2];
}

static const ref_matrix UNIT = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

ref_matrix ref_algebra(ref_matrix w)
{
    ref_matrix a = ref_sum((ref_matrix){0}, -0.5 * I, ref_sum(w, -1, ref_adjoint(w)));
    return ref_sum(a, -ref_trace(a) / 3, UNIT);
}

ref_matrix ref_from_rows(const double rows[12])
{
    ref_matrix m;
    double complex(*e)[3] = m.e;
    memcpy(e, rows, 12 * sizeof *rows);
    e[2][0] = conj(e[0][1] * e[1][2] - e[0][2] * e[1][1]);
    e[2][1] = conj(e[0][2] * e[1][0] - e[0][0] * e[1][2]);
    e[2][2] = conj(e[0][0] * e[1][1] - e[0][1] * e[1][0]);
    return m;
}

ref_field ref_field_from_rows(const int length[4], const double *rows)
{
    ref_field u = {.volume = (size_t)length[0] * length[1] * length[2] * length[3]};
    memcpy(u.length, length, sizeof u.length);
    u.links = malloc(u.volume * sizeof *u.links);
    for (size_t i = 0; i < 4 * u.volume; i++)
        u.links[i / 4][i % 4] = ref_from_rows(rows + 12 * i);
    return u;
}

static size_t stride(const ref_field *u, int mu)
{
    size_t product = 1;
    for (int nu = 0; nu < mu; nu++)
        product *= u->length[nu];
    return product;
}

int ref_coordinate(const ref_field *u, size_t x, int mu)
{
    return (int)(x / stride(u, mu) % u->length[mu]);
}

size_t ref_neighbour(const ref_field *u, size_t x, int mu, int step)
{
    int from = ref_coordinate(u, x, mu), to = (from + step + u->length[mu]) % u->length[mu];
    return x - from * stride(u, mu) + to * stride(u, mu);
}

/* Steps are +(mu + 1) or -(mu + 1), and end with 0. */
static ref_matrix path(const ref_field *u, size_t x, const int *steps)
{
    ref_matrix m = UNIT;
    for (; *steps; steps++) {
        int mu = abs(*steps) - 1;
        size_t y = ref_neighbour(u, x, mu, *steps > 0 ? 1 : -1);
        m = ref_product(m, *steps > 0 ? u->links[x][mu] : ref_adjoint(u->links[y][mu]));
        x = y;
    }
    return m;
}

/* The six plaquettes that start with this link. */
static ref_matrix loops(const ref_field *u, size_t x, int mu)
{
    ref_matrix w = {0};
    for (int n = -4; n <= 4; n++)
        if (n != 0 && abs(n) != mu + 1)
            w = ref_sum(w, 1, path(u, x, (int[]){mu + 1, n, -mu - 1, -n, 0}));
    return w;
}

void ref_schwinger_dyson(const ref_field *u, double *trace, double *force)
{
    long double traces = 0, forces = 0;
    for (size_t i = 0; i < 4 * u->volume; i++) {
        ref_matrix w = loops(u, i / 4, (int)(i % 4)), a = ref_algebra(w);
        traces += creal(ref_trace(w));
        forces += creal(ref_trace(ref_product(a, a)));
    }
    *trace = (double)(traces / (4 * u->volume));
    *force = (double)(forces / (4 * u->volume));
}

double ref_plaquette(const ref_field *u)
{
    double trace, force;
    ref_schwinger_dyson(u, &trace, &force);
    return trace / 18;
}

double ref_link_trace(const ref_field *u, int directions)
{
    long double sum = 0;
    for (size_t x = 0; x < u->volume; x++)
        for (int mu = 0; mu < directions; mu++)
            sum += creal(ref_trace(u->links[x][mu]));
    return (double)(sum / u->volume / directions / 3);
}

double ref_wilson_loop(const ref_field *u, int mu, int r, int nu, int t)
{
    int steps[100] = {0};
    for (int i = 0; i < r + t; i++) {
        steps[i] = 1 + (i < r ? mu : nu);
        steps[r + t + i] = -steps[i];
    }
    double sum = 0;
    for (size_t x = 0; x < u->volume; x++)
        sum += creal(ref_trace(path(u, x, steps)));
    return sum / (3.0 * (double)u->volume);
}

static double complex polyakov_trace(const ref_field *u, size_t x)
{
    ref_matrix line = UNIT;
    for (; x < u->volume; x += stride(u, 3))
        line = ref_product(line, u->links[x][3]);
    return ref_trace(line) / 3;
}

double complex ref_polyakov_loop(const ref_field *u)
{
    double complex sum = 0;
    for (size_t x = 0; x < stride(u, 3); x++)
        sum += polyakov_trace(u, x);
    return sum / (double)stride(u, 3);
}

double ref_polyakov_correlator(const ref_field *u, int r)
{
    double sum = 0;
    for (size_t x = 0; x < stride(u, 3); x++)
        for (int mu = 0; mu < 3; mu++)
            sum +=
                creal(polyakov_trace(u, x) * conj(polyakov_trace(u, ref_neighbour(u, x, mu, r))));
    return sum / (3.0 * (double)stride(u, 3));
}

double ref_local_theta(const ref_field *u, int directions, size_t x)
{
    ref_matrix delta = {0};
    for (int mu = 0; mu < directions; mu++) {
        delta = ref_sum(delta, 1, ref_algebra(u->links[x][mu]));
        delta = ref_sum(delta, -1, ref_algebra(u->links[ref_neighbour(u, x, mu, -1)][mu]));
    }
    return creal(ref_trace(ref_product(delta, delta))) / 3;
}

/* Turns the link at its start, or at its end. */
static void overrelax_link(ref_field *u, size_t x, int mu, bool at_end)
{
    static const int subgroups[3][2] = {{0, 1}, {0, 2}, {1, 2}};
    for (int s = 0; s < 3; s++) {
        int i = subgroups[s][0], j = subgroups[s][1];
        ref_matrix link = u->links[x][mu], w = loops(u, x, mu), v = UNIT;
        if (at_end)
            w = ref_product(ref_adjoint(link), ref_product(w, link));
        double complex a = w.e[i][i] + conj(w.e[j][j]), b = w.e[i][j] - conj(w.e[j][i]);
        double k = hypot(cabs(a), cabs(b));
        v.e[i][i] = a / k;
        v.e[i][j] = b / k;
        v.e[j][i] = -conj(b) / k;
        v.e[j][j] = conj(a) / k;
        v = ref_adjoint(ref_product(v, v));
        u->links[x][mu] = at_end ? ref_product(link, v) : ref_product(v, link);
    }
}

static int parity(const ref_field *u, size_t x)
{
    int sum = 0;
    for (int mu = 0; mu < 4; mu++)
        sum += ref_coordinate(u, x, mu);
    return sum % 2;
}

static void overrelax_by_directions(ref_field *u)
{
    for (int pass = 0; pass < 8; pass++)
        for (size_t x = 0; x < u->volume; x++)
            if (parity(u, x) == pass % 2)
                overrelax_link(u, x, pass / 2, false);
}

static void overrelax_by_stars(ref_field *u)
{
    for (int colour = 0; colour < 4; colour++)
        for (size_t x = 0; x < u->volume; x++) {
            int y = ref_coordinate(u, x, 1), z = ref_coordinate(u, x, 2),
                t = ref_coordinate(u, x, 3);
            if (parity(u, x) != 0 || (y + t) % 2 != colour % 2 || (z + t) % 2 != colour / 2)
                continue;
            for (int mu = 0; mu < 4; mu++) {
                overrelax_link(u, x, mu, false);
                overrelax_link(u, ref_neighbour(u, x, mu, -1), mu, true);
            }
        }
}

void ref_overrelax(ref_field *u)
{
    bool by_stars = true;
    for (int mu = 0; mu < 4; mu++)
        by_stars &= u->length[mu] % 4 == 0;
    (by_stars ? overrelax_by_stars : overrelax_by_directions)(u);
}
