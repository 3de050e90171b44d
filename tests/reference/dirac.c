#include "tests/reference/dirac.h"

/* x, y, z, t and 5 */
static const double complex gammas[5][4][4] = {
    {{0, 0, 0, -I}, {0, 0, -I, 0}, {0, I, 0, 0}, {I, 0, 0, 0}},
    {{0, 0, 0, -1}, {0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}},
    {{0, 0, -I, 0}, {0, 0, 0, I}, {I, 0, 0, 0}, {0, -I, 0, 0}},
    {{0, 0, -1, 0}, {0, 0, 0, -1}, {-1, 0, 0, 0}, {0, -1, 0, 0}},
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, -1}},
};
enum { TIME = 3, FIVE = 4 };

static ref_spinor gamma_times(int which, ref_spinor v)
{
    ref_spinor w = {0};
    for (int s = 0; s < 4; s++)
        for (int t = 0; t < 4; t++)
            for (int c = 0; c < 3; c++)
                w.e[s][c] += gammas[which][s][t] * v.e[t][c];
    return w;
}

static ref_spinor colour_times(ref_matrix m, ref_spinor v)
{
    ref_spinor w = {0};
    for (int s = 0; s < 4; s++)
        for (int c = 0; c < 3; c++)
            for (int d = 0; d < 3; d++)
                w.e[s][c] += m.e[c][d] * v.e[s][d];
    return w;
}

static ref_spinor sum(ref_spinor a, double complex factor, ref_spinor b)
{
    for (int s = 0; s < 4; s++)
        for (int c = 0; c < 3; c++)
            a.e[s][c] += factor * b.e[s][c];
    return a;
}

/* The link from *x in that direction, which it then moves. */
static ref_matrix step(const ref_field *u, size_t *x, int mu, int sign)
{
    size_t from = *x;
    *x = ref_neighbour(u, from, mu, sign);
    return sign > 0 ? u->links[from][mu] : ref_adjoint(u->links[*x][mu]);
}

static ref_spinor hopped(const ref_field *u, const ref_spinor *psi, size_t x, int mu, int sign)
{
    int edge = sign > 0 ? u->length[TIME] - 1 : 0;
    double boundary = mu == TIME && ref_coordinate(u, x, TIME) == edge ? -1 : 1;
    ref_matrix link = step(u, &x, mu, sign);
    ref_spinor v = sum((ref_spinor){0}, boundary, colour_times(link, psi[x]));
    return sum(v, -sign, gamma_times(mu, v));
}

static ref_matrix field_strength(const ref_field *u, size_t x, int mu, int nu)
{
    const int directions[4] = {mu, nu, mu, nu}, signs[4] = {1, 1, -1, -1};
    ref_matrix leaves = {0};
    for (int start = 0; start < 4; start++) {
        ref_matrix leaf = step(u, &x, directions[start], signs[start]);
        for (int i = start + 1; i < start + 4; i++)
            leaf = ref_product(leaf, step(u, &x, directions[i % 4], signs[i % 4]));
        leaves = ref_sum(leaves, 0.25, leaf);
    }
    return ref_sum((ref_matrix){0}, -0.5 * I, ref_sum(leaves, -1, ref_adjoint(leaves)));
}

void ref_dirac(const ref_field *u, ref_quark quark, const ref_spinor *in, ref_spinor *out)
{
    for (size_t x = 0; x < u->volume; x++) {
        out[x] = sum(in[x], 2 * I * quark.kappa * quark.mu, gamma_times(FIVE, in[x]));
        for (int mu = 0; mu < 4; mu++) {
            out[x] = sum(out[x], -quark.kappa, hopped(u, in, x, mu, 1));
            out[x] = sum(out[x], -quark.kappa, hopped(u, in, x, mu, -1));
            for (int nu = mu + 1; quark.csw != 0 && nu < 4; nu++) {
                ref_spinor v = colour_times(field_strength(u, x, mu, nu), in[x]);
                out[x] =
                    sum(out[x], -I * quark.kappa * quark.csw, gamma_times(mu, gamma_times(nu, v)));
            }
        }
    }
}

double complex ref_spinor_dot(const ref_spinor *a, const ref_spinor *b)
{
    double complex dot = 0;
    for (int s = 0; s < 4; s++)
        for (int c = 0; c < 3; c++)
            dot += conj(a->e[s][c]) * b->e[s][c];
    return dot;
}

double complex ref_gamma_5_dot(const ref_spinor *a, const ref_spinor *b)
{
    ref_spinor turned = gamma_times(FIVE, *b);
    return ref_spinor_dot(a, &turned);
}

double ref_vector_current(const ref_field *u, const ref_spinor *psi, size_t x, int mu)
{
    ref_spinor arriving = hopped(u, psi, x, mu, 1);
    return cimag(ref_gamma_5_dot(&psi[x], &arriving));
}
