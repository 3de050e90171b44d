/* The Wilson twisted-mass operator D = 1 + clover term + 2 i kappa mu gamma_5 - kappa H.
 *
 * All here works with Q = gamma_5 D, on spinors in the Dirac basis. The adjoint of Q is Q with the
 * opposite mu, so no kernel needs a second form. */
#ifndef LQ_FERMION_DIRAC_H
#define LQ_FERMION_DIRAC_H

#include "field/spinor_field.h"
#include "field/su3_field.h"
#include "kernels/fermion/dirac.h"

typedef struct {
    double kappa, mu, csw;
} lq_quark;

/* All zero is no operator, which may be set or freed. */
typedef struct {
    const lq_su3_field *gauge;
    lq_quark quark;

    /* private: made on first use, for each precision */
    struct lq_dirac_term {
        void *on[2];
        bool current;
    } links[3], clover[2], inverse_square[2];
} lq_dirac;

/* The gauge field is in double precision, and stays on one lattice until the operator is freed. Set
 * the operator again whenever the links have changed. */
void lq_dirac_set(lq_dirac *dirac, const lq_su3_field *gauge, lq_quark quark);
void lq_dirac_free(lq_dirac *dirac);

/* The most memory that it takes, if it is used in every precision. */
size_t lq_dirac_size(const lq_lattice *lattice, lq_quark quark);

/* One parity of up to LQ_MAX_BATCH spinors, with the meaning given in kernels/fermion/dirac.h. */
typedef struct {
    lq_precision precision;
    lq_sites parity;
    bool adjoint;
    int count;
    lq_dirac_member members[LQ_MAX_BATCH];
    const lq_mixture *mixture; /* if not NULL, it is added in place of each member's `added` */
    bool defers_sums;
} lq_dirac_batch;

LQ_CHECKED lq_error lq_dirac_eliminate(lq_dirac *dirac, const lq_dirac_batch *batch);

/* Without a mixture, lq_lattice_sum then has the squared norm of each member's result. */
LQ_CHECKED lq_error lq_dirac_apply_on_parity(lq_dirac *dirac, const lq_dirac_batch *batch);

/* The first half of lq_dirac_apply_schur. */
LQ_CHECKED lq_error lq_dirac_begin_schur(lq_dirac *dirac, const lq_dirac_batch *odd,
                                         const void *const *even_sources);

/* The Schur complement S of Q on the odd sites: eliminates the even ones into each member's `in`,
 * from its `own` and, unless that is NULL, from `even_sources`; then applies Q. */
LQ_CHECKED lq_error lq_dirac_apply_schur(lq_dirac *dirac, const lq_dirac_batch *odd,
                                         const void *const *even_sources);

/* out = K^2 own by way of `in`, where K = kappa B^-1 H is what eliminating does. */
LQ_CHECKED lq_error lq_dirac_hop_twice(lq_dirac *dirac, const lq_dirac_batch *batch);

/* out[i] = Q in[i], in the precision that these fields share. */
LQ_CHECKED lq_error lq_dirac_apply(lq_dirac *dirac, const lq_spinor_field *in, lq_spinor_field *out,
                                   int count);

/* Multiplies fields in the chiral basis, of one precision, by b (1 + i a gamma_5). */
LQ_CHECKED lq_error lq_twist_spinors(double a, double b, lq_spinor_field *fields, int count);

#endif
