#include "tests/reference/gauge.h"

#include <math.h>
#include <stdlib.h>

static double phase(const ref_field *u, int directions, size_t x, const int n[4])
{
    double angle = 0;
    for (int mu = 0; mu < directions; mu++)
        angle += 2 * M_PI * n[mu] * ref_coordinate(u, x, mu) / u->length[mu];
    return angle;
}

ref_matrix ref_potential(const ref_field *u, int directions, int mu, const int n[4])
{
    ref_matrix sum = {0};
    for (size_t x = 0; x < u->volume; x++) {
        double angle = phase(u, directions, x, n) + M_PI * n[mu] / u->length[mu];
        if (directions == 4 || ref_coordinate(u, x, 3) == n[3])
            sum = ref_sum(sum, cexp(-I * angle), ref_algebra(u->links[x][mu]));
    }
    return sum;
}

/* Half a Gell-Mann matrix. */
static ref_matrix generator(int a)
{
    const double r = 1 / sqrt(3);
    const ref_matrix lambda[8] = {
        {{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}}},  {{{0, -I, 0}, {I, 0, 0}, {0, 0, 0}}},
        {{{1, 0, 0}, {0, -1, 0}, {0, 0, 0}}}, {{{0, 0, 1}, {0, 0, 0}, {1, 0, 0}}},
        {{{0, 0, -I}, {0, 0, 0}, {I, 0, 0}}}, {{{0, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
        {{{0, 0, 0}, {0, 0, -I}, {0, I, 0}}}, {{{r, 0, 0}, {0, r, 0}, {0, 0, -2 * r}}}};
    return ref_sum((ref_matrix){0}, 0.5, lambda[a]);
}

static double re_trace(int a, int b, ref_matrix m)
{
    return creal(ref_trace(ref_product(ref_product(generator(a), generator(b)), m)));
}

static void fill_row(const ref_field *u, int directions, size_t x, int a, double *row)
{
    for (int b = 0; b < 8; b++)
        for (int mu = 0; mu < directions; mu++) {
            size_t ahead = ref_neighbour(u, x, mu, 1), behind = ref_neighbour(u, x, mu, -1);
            ref_matrix both = ref_sum(u->links[x][mu], 1, u->links[behind][mu]);
            row[8 * x + b] += re_trace(a, b, both) + re_trace(b, a, both);
            row[8 * ahead + b] -= 2 * re_trace(b, a, u->links[x][mu]);
            row[8 * behind + b] -= 2 * re_trace(a, b, u->links[behind][mu]);
        }
    /* Lifts the constant modes, which no plane wave overlaps. */
    for (size_t y = 0; y < u->volume; y++)
        if (directions == 4 || ref_coordinate(u, y, 3) == ref_coordinate(u, x, 3))
            row[8 * y + a] += 1.0 / (double)u->volume;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

double *ref_faddeev_popov_factor(const ref_field *u, int directions)
{
    size_t order = 8 * u->volume;
    double *m = calloc(order * order, sizeof *m);
    for (size_t i = 0; i < order; i++) {
        double *row = m + i * order;
        fill_row(u, directions, i / 8, (int)(i % 8), row);
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - dot(row, m + j * order, j)) / m[j * order + j];
        row[i] = sqrt(row[i] - dot(row, row, i));
    }
    return m;
}

double ref_ghost(const ref_field *u, const double *factor, const int n[4])
{
    size_t order = 8 * u->volume;
    double *y = calloc(order, sizeof *y), sum = 0;
    for (size_t source = 0; source < 16; source++) {
        for (size_t i = 0; i < order; i++) {
            double angle = phase(u, 4, i / 8, n);
            double b = i % 8 != source / 2 ? 0 : source % 2 ? sin(angle) : cos(angle);
            y[i] = (b - dot(factor + i * order, y, i)) / factor[i * order + i];
        }
        sum += dot(y, y, order);
    }
    free(y);
    return sum / (double)order;
}
