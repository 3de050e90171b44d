/* The QR factorization without pivots: by Cholesky steps, which are all products, or by
 * reflections. */
#include "core/log.h"
#include "linalg/blocked/space.h"

#include <math.h>

lq_error lq_cholesky_step(lq_blocked *b, lq_block q, lq_block r, bool *exists)
{
    lq_blas *blas = &b->blas;
    LQ_TRY(blas->call->gram(blas, q, r));
    LQ_TRY(blas->call->cholesky(blas, r, exists));
    return *exists ? blas->call->divide(blas, q, r) : NULL;
}

/* The sum of x - 1 - log x over the eigenvalues x of r^H r, which is small only if all are near 1.
 */
static lq_error distance_from_unitary(lq_blocked *b, lq_block r, double *distance)
{
    LQ_TRY(lq_profile_square(b, lq_view_of(r)));
    *distance = 0;
    for (int j = 0; j < b->columns; j++)
        *distance += b->profiles[j].squared_norm - 1 - 2 * log(b->profiles[j].diagonal);
    return NULL;
}

/* Two steps are as accurate as reflections if the first leaves Q well conditioned. */
static lq_error try_cholesky(lq_blocked *b, lq_block q, bool *done)
{
    lq_block first = b->gram, second = lq_part_of(&b->blas, b->spare, 0, 0, b->columns, b->columns);
    double distance;
    LQ_TRY(lq_cholesky_step(b, q, first, done));
    if (*done)
        LQ_TRY(lq_cholesky_step(b, q, second, done));
    if (!*done)
        return NULL;
    LQ_TRY(lq_keep_upper(b, first, first));
    LQ_TRY(lq_keep_upper(b, second, second));
    LQ_TRY(distance_from_unitary(b, second, &distance));
    *done = distance < 0.1;
    return *done ? b->blas.call->multiply(&b->blas, second, first, b->square) : NULL;
}

lq_error lq_factorize(lq_blocked *b, lq_gather_job source, lq_block q, double *scales,
                      bool *reflections)
{
    bool done = false;
    if (!*reflections) {
        LQ_TRY(lq_gather_into(b, q, source));
        LQ_TRY(try_cholesky(b, q, &done));
    }
    *reflections = !done;
    if (*reflections) {
        LQ_TRY(lq_gather_into(b, q, source));
        LQ_TRY(b->blas.call->householder(&b->blas, q, scales));
        LQ_TRY(lq_keep_upper(b, b->square, q));
    }
    lq_detail("%.1f ms: QR by %s", lq_milliseconds_in(b),
              done ? "Cholesky factors" : "reflections");
    return NULL;
}
