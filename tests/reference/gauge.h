/* SU(3) gauge fields, written plainly from the definitions in the manual. */
#ifndef LQ_TESTS_REFERENCE_GAUGE_H
#define LQ_TESTS_REFERENCE_GAUGE_H

#include <complex.h>
#include <stddef.h>

typedef struct {
    double complex e[3][3];
} ref_matrix;

typedef struct {
    int length[4];
    size_t volume;
    ref_matrix (*links)[4]; /* x fastest */
} ref_field;

ref_matrix ref_product(ref_matrix a, ref_matrix b);
ref_matrix ref_adjoint(ref_matrix a);
ref_matrix ref_sum(ref_matrix a, double complex factor, ref_matrix b); /* a + factor b */
double complex ref_trace(ref_matrix a);
ref_matrix ref_algebra(ref_matrix w); /* the traceless part of (w - w^+) / 2i */

ref_matrix ref_from_rows(const double rows[12]);

/* From two rows per link, in the order of the stream. The caller frees `links`. */
ref_field ref_field_from_rows(const int length[4], const double *rows);

int ref_coordinate(const ref_field *u, size_t x, int mu);
size_t ref_neighbour(const ref_field *u, size_t x, int mu, int step);

double ref_plaquette(const ref_field *u);
double ref_wilson_loop(const ref_field *u, int mu, int r, int nu, int t);
double ref_polyakov_correlator(const ref_field *u, int r);
double ref_link_trace(const ref_field *u, int directions);
double complex ref_polyakov_loop(const ref_field *u);

/* tr Delta^2 / 3 on one site */
double ref_local_theta(const ref_field *u, int directions, size_t x);

/* The means of Re tr W and of tr alg(W)^2 over the links, where W is a link times its staples. */
void ref_schwinger_dyson(const ref_field *u, double *trace, double *force);

void ref_overrelax(ref_field *u);

/* A_mu(p) with the midpoint phase. With three directions, of time slice n[3]. */
ref_matrix ref_potential(const ref_field *u, int directions, int mu, const int n[4]);

/* The Cholesky factor of the dense Faddeev-Popov matrix, made regular; for the caller to free. */
double *ref_faddeev_popov_factor(const ref_field *u, int directions);
double ref_ghost(const ref_field *u, const double *factor, const int n[4]);

#endif
