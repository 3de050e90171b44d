/* Solving Q x = b. A method stands behind lq_solver, and may keep what it has learnt of an
 * operator. lq_solve judges its results, whatever it claims. */
#ifndef LQ_FERMION_SOLVER_H
#define LQ_FERMION_SOLVER_H

#include "fermion/dirac.h"

/* The fields are in double precision and the Dirac basis. */
typedef struct {
    const lq_spinor_field *source;
    lq_spinor_field *solution;

    double source_norm, residual; /* |b|, and |b - Q x| / |b| or 0 for a zero source */
    double slice_residual;        /* the largest on a time slice, over the solution there */
    uint64_t iterations;
} lq_system;

typedef struct {
    double tolerance;
    uint64_t max_iterations;
} lq_stopping;

typedef struct lq_solver lq_solver;
struct lq_solver {
    /* Improves the solutions as far as it can, and counts the iterations. The
     * sources are not zero, and have their norms. */
    lq_error (*improve)(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                        lq_system *const *systems, int count);
    void (*free)(lq_solver *solver);
};

/* Within this range, neither the square of a norm nor that of a residual leaves that of doubles. */
#define LQ_LEAST_SOURCE_NORM 1e-120
#define LQ_LARGEST_SOURCE_NORM 1e120

/* Solves at most LQ_MAX_BATCH systems together. Not to converge is no error here: the caller
 * compares each residual with the tolerance, and each slice_residual with its square root. */
LQ_CHECKED lq_error lq_solve(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                             lq_system *systems, int count);

/* The same, with no regard to the slices. */
LQ_CHECKED lq_error lq_solve_in_the_norm(lq_solver *solver, lq_dirac *dirac, lq_stopping stopping,
                                         lq_system *systems, int count);

/* Leaves |factor field|^2 on one parity as the lattice's sum 0. */
LQ_CHECKED lq_error lq_sum_squares(const lq_spinor_field *field, lq_sites parity, double factor);

/* What makes Q's kernel give b - Q x on one parity. `out` may be NULL. */
lq_dirac_member lq_residual_member(const lq_system *system, lq_sites parity, void *out);

/* Recomputes the residuals of solved systems, on all sites and in double precision. */
LQ_CHECKED lq_error lq_find_residuals(lq_dirac *dirac, lq_system *systems, int count);

/* For a method that works on the odd sites: completes each solution on the even ones, and gives its
 * residual, as a number in the system and as a vector on the odd sites in double precision. */
LQ_CHECKED lq_error lq_complete_solutions(lq_dirac *dirac, lq_system *const *systems, int count,
                                          void *const *residuals);

#endif
