/* The plain SVD of one matrix by one team (Drmač and Veselić): A = Q R with pivoting, then
 * rotations W until the columns of R^H W = V S are orthogonal, and U = Q W. */
#ifndef LQ_KERNELS_SVD_JACOBI_H
#define LQ_KERNELS_SVD_JACOBI_H

#include "kernels/svd/householder.h"
#include "kernels/svd/rotation.h"

#ifdef __CUDACC__
#define HOST_TOO static __host__ __device__ __forceinline__
#else
#define HOST_TOO LQ_INLINE
#endif

typedef struct {
    factorization qr;
    columns x, w;
    columns spare;            /* as tall as A, in the place of x once that is done with */
    lq_singular_value *norms; /* of the columns of x, squared but for the exponent, until the end */
    int *places;              /* of the columns, by falling norm */
    int *last_busy_sweep;
    size_t size;
} workspace;

/* An odd multiple of 4 scalars from column to column spreads neighbours over banks and sets. */
HOST_TOO columns columns_at(char *memory, int rows)
{
    int chunks = (rows + WIDTH - 1) / WIDTH;
    columns c = {(scalar *)memory, rows, chunks, ((chunks + 3) / 4 | 1) * 4};
    return c;
}

HOST_TOO char *carve(char *memory, size_t *used, size_t size)
{
    *used += size;
    return memory ? memory + *used - size : NULL;
}

/* With `memory` NULL, only the size is of use. */
HOST_TOO workspace lay_out(const lq_svd_job *job, char *memory)
{
    size_t n = job->columns, used = 0;
    size_t tall = n * columns_at(NULL, job->rows).step * sizeof(scalar);
    size_t square = n * columns_at(NULL, job->columns).step * sizeof(scalar);
    workspace w;
    w.qr.count = job->columns;
    w.qr.triangular = job->triangular;
    w.qr.a = columns_at(carve(memory, &used, tall), job->rows);
    w.spare = columns_at(carve(memory, &used, job->left.high || job->right.high ? tall : square),
                         job->rows);
    w.x = columns_at((char *)w.spare.entries, job->columns);
    w.w = columns_at(carve(memory, &used, job->left.high ? square : 0), job->columns);
    w.norms = (lq_singular_value *)carve(memory, &used, n * sizeof *w.norms);
    w.qr.weights = (double *)carve(memory, &used, 2 * n * sizeof(double));
    w.qr.pivots = (lq_pivot *)carve(memory, &used, n * sizeof(lq_pivot));
    w.qr.exponents = w.places = (int *)carve(memory, &used, n * sizeof(int));
    w.last_busy_sweep = (int *)carve(memory, &used, sizeof(int));
    w.size = (used + 127) / 128 * 128;
    return w;
}

LQ_INLINE void keep_norm(team t, workspace w, int j, number norm, int exponent)
{
    lq_singular_value kept = {rounded(norm), LANE(LOW(norm), 0), exponent};
    if (t.member == 0)
        w.norms[j] = kept;
}

LQ_INLINE void measure_norm(team t, workspace w, int j, int exponent)
{
    number norm = squared_norm(t, w.x, j, 0, &exponent);
    wait_for_group(t);
    keep_norm(t, w, j, norm, exponent);
}

LQ_INLINE void rotate_columns(team t, columns c, pair at, number cosine, scalar to_p, scalar to_q)
{
    scalar *p = column_of(c, at.p) + t.member, *q = column_of(c, at.q) + t.member;
    int i = 0;
    RUN_LOOP (t, i, c.chunks) {
        scalar x[RUN], y[RUN];
        load_run(t, x, p + i);
        load_run(t, y, q + i);
        LQ_UNROLL
        for (int k = 0; k < RUN; k++)
            rotate(x + k, y + k, cosine, to_p, to_q);
        store_run(t, p + i, x);
        store_run(t, q + i, y);
    }
    REST_LOOP (t, i, c.chunks)
        rotate(p + i, q + i, cosine, to_p, to_q);
}

/* Returns whether the two columns needed a rotation. */
LQ_INLINE bool orthogonalize(team t, workspace w, pair at, double squared_tolerance, bool with_w)
{
    lq_singular_value p = w.norms[at.p], q = w.norms[at.q];
    scalar product = dot(t, column_of(w.x, at.p), 1, column_of(w.x, at.q), w.x.chunks);
    if (!(LANE(rough_squared_size(product), 0) > squared_tolerance * p.high * q.high))
        return false;

    int lead = p.exponent - q.exponent;
    double ratio = power_of_two(lead < 0 ? lead : -lead);
    double p_weight = lead < 0 ? ratio * ratio : 1, q_weight = lead < 0 ? 1 : ratio * ratio;
    number p_norm = number_of(p.high, p.low), q_norm = number_of(q.high, q.low);
    rotation r =
        rotation_for(plus(shifted(p_norm, p_weight), shifted(q_norm, -q_weight)), product, ratio);
    rotate_columns(t, w.x, at, r.cosine, shift(conjugate(r.sine), q_weight),
                   shift(r.sine, -p_weight));
    if (with_w)
        rotate_columns(t, w.w, at, r.cosine, shift(conjugate(r.sine), ratio),
                       shift(r.sine, -ratio));

    p_norm = plus(p_norm, shifted(r.transfer, q_weight));
    q_norm = plus(q_norm, shifted(r.transfer, -p_weight));
    wait_for_group(t);
    keep_norm(t, w, at.p, p_norm, p.exponent);
    keep_norm(t, w, at.q, q_norm, q.exponent);
    bool p_cancelled = rounded(p_norm) < p.high / 16;
    if (p_cancelled || rounded(q_norm) < q.high / 16)
        measure_norm(t, w, p_cancelled ? at.p : at.q, p_cancelled ? p.exponent : q.exponent);
    return true;
}

/* Every pair once: those within a tile, then a tournament of tiles. */
LQ_INLINE bool sweep(team t, workspace w, int count, double squared_tolerance, bool with_w)
{
    bool busy = false;
    int tiles = (count + t.tile - 1) / t.tile;
    for (int round = t.tile > 1 ? -1 : 0; round < rounds_for(tiles); round++) {
        GROUP_LOOP (t, match, round < 0 ? tiles : tiles / 2) {
            pair own = {match, match},
                 both = round < 0 ? own : tournament_pair(tiles, round, match);
            for (int i = 0; i < t.tile * t.tile; i++) {
                pair at = {both.p * t.tile + i / t.tile, both.q * t.tile + i % t.tile};
                if (t.tile == 1 || (at.p < count && at.q < count && (round >= 0 || at.p < at.q)))
                    busy |= orthogonalize(t, w, at, squared_tolerance, with_w);
            }
        }
        wait_for_team(t);
    }
    return busy;
}

/* Ends after a sweep without a rotation, so the norms are then freshly measured. */
LQ_INLINE bool converge(team t, workspace w, int rank, int max_sweeps, bool with_w)
{
    double tolerance = (sqrt((double)w.x.rows) + 2) * ROUNDOFF;
    for (int count = 1; count <= max_sweeps; count++) {
        GROUP_LOOP (t, j, rank)
            measure_norm(t, w, j, w.norms[j].exponent);
        wait_for_team(t);
        if (sweep(t, w, rank, tolerance * tolerance, with_w) && t.member == 0)
            publish(w.last_busy_sweep, count);
        wait_for_team(t);
        if (*w.last_busy_sweep != count)
            return true;
    }
    return false;
}

LQ_INLINE lq_singular_value value_from(lq_singular_value squared)
{
    lq_singular_value value = {0, 0, 0};
    if (squared.high > 0) {
        number root = root_of(number_of(squared.high, squared.low));
        int octave = exponent_of(rounded(root));
        root = shifted(root, power_of_two(-octave));
        value.high = rounded(root);
        value.low = LANE(LOW(root), 0);
        value.exponent = squared.exponent + octave;
    }
    return value;
}

LQ_INLINE bool exceeds(lq_singular_value a, lq_singular_value b)
{
    if (a.high == 0 || b.high == 0 || a.exponent == b.exponent)
        return a.high > b.high || (a.high == b.high && a.low > b.low);
    return a.exponent > b.exponent;
}

/* Writes the values and V, sorted, and returns how many values are not zero. */
LQ_INLINE int store_values(team t, workspace w, lq_singular_value *values, lq_svd_view right)
{
    int n = w.qr.count, nonzero = 0;
    GROUP_LOOP (t, j, n)
        if (t.member == 0)
            values[j] = value_from(w.norms[j]);
    wait_for_team(t);
    GROUP_LOOP (t, j, n) {
        lq_singular_value own = values[j], squared = w.norms[j];
        int place = 0;
        for (int i = 0; i < n; i++)
            place += i < j ? !exceeds(own, values[i]) : exceeds(values[i], own);
        number norm = number_of(squared.high, squared.low);
        if (right.high)
            store_column(t, column_of(w.x, j), n, own.high > 0 ? inverse_root_of(norm) : norm,
                         right, place);
        if (t.member == 0)
            w.places[j] = place;
    }
    wait_for_team(t);
    GROUP_LOOP (t, j, n)
        if (t.member == 0)
            values[w.places[j]] = value_from(w.norms[j]);
    for (int j = 0; j < n; j++)
        nonzero += w.norms[j].high > 0;
    return nonzero;
}

LQ_INLINE void store_left(team t, workspace w, int rank, lq_svd_view left)
{
    GROUP_LOOP (t, j, w.qr.count) {
        clear_column(t, w.spare, j);
        MEMBER_LOOP (t, k, w.qr.count)
            set_entry(column_of(w.spare, j), w.qr.pivots[k].row,
                      shift(get_entry(column_of(w.w, j), k), 1 / UNIT));
        wait_for_group(t);
    }
    apply_q(t, w.qr, rank, w.spare, 0);
    GROUP_LOOP (t, j, w.qr.count)
        store_column(t, column_of(w.spare, j), w.spare.rows, constant(UNIT), left, w.places[j]);
}

/* The columns of V that belong to zero values come from the QR factorization of the others. */
LQ_INLINE void complete_right(team t, workspace w, lq_svd_view right)
{
    int n = w.qr.count;
    w.qr.a = columns_at((char *)w.qr.a.entries, n);
    int rank = factorize(t, w.qr, right, false, columns_at(NULL, n));
    GROUP_LOOP (t, j, n) {
        clear_column(t, w.x, j);
        put_entry(t, column_of(w.x, j), w.qr.pivots[j].row, scalar_of(constant(1 / UNIT)));
    }
    apply_q(t, w.qr, rank, w.x, rank);
    GROUP_LOOP (t, j, n)
        if (j >= rank)
            store_column(t, column_of(w.x, j), n, constant(UNIT), right, j);
}

LQ_INLINE lq_svd_view member_of(lq_svd_view view, size_t index)
{
    view.high = view.high ? view.high + index * view.matrix_step * PARTS : NULL;
    view.low = view.low ? view.low + index * view.matrix_step * PARTS : NULL;
    return view;
}

LQ_INLINE void start_rotations(team t, workspace w, bool with_w)
{
    GROUP_LOOP (t, j, w.qr.count) {
        keep_norm(t, w, j, constant(0), w.qr.pivots[j].exponent);
        if (with_w) {
            clear_column(t, w.w, j);
            put_entry(t, column_of(w.w, j), j, scalar_of(constant(1)));
        }
    }
    if (t.group == 0 && t.member == 0)
        *w.last_busy_sweep = 0;
    wait_for_team(t);
}

LQ_INLINE void decompose(team t, const lq_svd_job *job, size_t index, char *memory)
{
    workspace w = lay_out(job, memory);
    lq_svd_view left = member_of(job->left, index), right = member_of(job->right, index);
    int n = job->columns;
    GROUP_LOOP (t, j, n)
        clear_column(t, w.x, j);
    int rank = factorize(t, w.qr, member_of(job->a, index), job->conjugated, w.x);
    if (job->pivots) {
        GROUP_LOOP (t, k, n)
            if (t.member == 0) {
                job->pivots[k] = w.qr.pivots[k];
                if (k >= rank)
                    job->pivots[k].exponent = INT_MAX;
            }
        return;
    }
    start_rotations(t, w, left.high);
    if (!converge(t, w, rank, job->max_sweeps, left.high))
        publish(job->unconverged, 1);
    int nonzero = store_values(t, w, job->values + index * n, right);
    if (left.high)
        store_left(t, w, rank, left);
    wait_for_team(t);
    if (right.high && nonzero < n)
        complete_right(t, w, right);
    wait_for_team(t);
}

#endif
