#include "tests/reference/svd.h"

#include "core/memory.h"

#include <stdlib.h>

typedef struct {
    quad re, im;
} pair;

static pair product(pair a, pair b)
{
    if (a.im == 0 && b.im == 0)
        return (pair){a.re * b.re, 0};
    return (pair){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static pair sum(pair a, pair b)
{
    return (pair){a.re + b.re, a.im + b.im};
}

static pair conjugate(pair a)
{
    return (pair){a.re, -a.im};
}

static quad root(quad x)
{
    quad guess = sqrtl((long double)x);
    return x > 0 ? (guess + x / guess) / 2 : x;
}

static pair inner_product(const pair *x, const pair *y, size_t size)
{
    pair total = {0, 0};
    for (size_t i = 0; i < size; i++)
        total = sum(total, product(conjugate(x[i]), y[i]));
    return total;
}

/* The first `size` entries decide the angle, and all `length` are rotated. */
static bool rotate(pair *x, pair *y, size_t size, size_t length)
{
    quad a = inner_product(x, x, size).re, b = inner_product(y, y, size).re;
    pair g = inner_product(x, y, size);
    quad overlap = root(g.re * g.re + g.im * g.im);
    if (overlap <= 2e-33 * root(a) * root(b))
        return false;
    quad zeta = (b - a) / (2 * overlap);
    quad t = 1 / (zeta + (zeta < 0 ? -1 : 1) * root(1 + zeta * zeta)), c = 1 / root(1 + t * t);
    pair s = {c * t * g.re / overlap, c * t * g.im / overlap};
    for (size_t i = 0; i < length; i++) {
        pair old = x[i];
        x[i] = sum(product((pair){c, 0}, old), product((pair){-s.re, s.im}, y[i]));
        y[i] = sum(product((pair){c, 0}, y[i]), product(s, old));
    }
    return true;
}

/* In (-1, 1), with 24 bits, so that products of two are exact. */
static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 40 | 1) * 0x1p-23 - 1;
}

static quad *shuffled_scales(size_t count, double decades, bool exact, uint64_t *state)
{
    quad *scales = lq_new(count * sizeof *scales);
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)((uniform(state) + 1) / 2 * (double)(i + 1));
        double place = count > 1 ? 0.5 - (double)i / (double)(count - 1) : 0;
        scales[i] = scales[other];
        scales[other] = exact ? exp2(round(place * decades * log2(10))) : pow(10, place * decades);
    }
    return scales;
}

lq_matrix gaussian_matrix(size_t count, size_t rows, size_t columns, double decades)
{
    lq_matrix a = {count, rows, columns, false, lq_new(count * rows * columns * 8), NULL};
    uint64_t state = 1;
    quad *scales = shuffled_scales(columns, decades, false, &state);
    for (size_t k = 0; k < count * rows * columns; k++) {
        double radius = sqrt(-2 * log(fabs(uniform(&state))));
        a.entries[k] = radius * cos(M_PI * uniform(&state)) * (double)scales[k % columns];
    }
    free(scales);
    return a;
}

static pair pattern_entry(svd_pattern pattern, size_t i, size_t j, size_t rows, uint64_t *state)
{
    pair random = {uniform(state), 0};
    random.im = uniform(state);
    switch (pattern) {
    case SVD_LOW_RANK:
        return j == 1 ? (pair){0, 0}
                      : (pair){(quad)((i * i + 1) * (j % 3 + 1) % 7), (quad)((i + j % 3) % 3)};
    case SVD_ONES:
        return (pair){1, 1};
    case SVD_ZERO:
        return (pair){0, 0};
    case SVD_REFLECTION:
        return (pair){(i == j) - round(0x1p25 / (double)rows) * 0x1p-24, 0};
    case SVD_HOLLOW:
        return i != j && uniform(state) < 0 ? (pair){0, 0} : random;
    case SVD_UPPER:
    case SVD_LOWER:
        return i == j || (i < j) == (pattern == SVD_UPPER) ? random : (pair){0, 0};
    default:
        return random;
    }
}

typedef struct {
    size_t rows, columns, count;
    pair *entries;
    quad *values;
    double condition;
} factor;

static int falling(const void *a, const void *b)
{
    quad x = *(const quad *)a, y = *(const quad *)b;
    return (x < y) - (x > y);
}

static quad scaled_norm(const pair *x, const quad *scales, size_t size)
{
    quad total = 0;
    for (size_t i = 0; i < size; i++)
        total += (x[i].re * x[i].re + x[i].im * x[i].im) * scales[i] * scales[i];
    return root(total);
}

/* Hestenes' method as in any textbook, on the matrix stacked over the identity. Changing B in
 * A = D1 B D2 by E changes a value by at most |D1 u| |E| |D2 v|, which gives the condition. */
static void find_values(factor *f, const quad *row_scales, const quad *column_scales,
                        bool deficient)
{
    bool wide = f->rows < f->columns, busy = true;
    size_t size = wide ? f->columns : f->rows, length = size + f->count;
    pair *stack = lq_new(length * f->count * sizeof *stack);
    for (size_t i = 0; i < f->rows; i++)
        for (size_t j = 0; j < f->columns; j++)
            stack[wide ? i * length + j : j * length + i] = f->entries[i * f->columns + j];
    for (size_t k = 0; k < f->count; k++)
        stack[k * length + size + k].re = 1;
    for (int sweep = 0; busy && sweep < 50; sweep++) {
        busy = false;
        for (size_t p = 0; p < f->count; p++)
            for (size_t q = p + 1; q < f->count; q++)
                busy |= rotate(stack + p * length, stack + q * length, size, length);
    }
    for (size_t k = 0; k < f->count; k++) {
        const pair *column = stack + k * length;
        quad square = inner_product(column, column, size).re;
        f->values[k] = deficient && square < 1e-50 ? 0 : root(square);
        if (f->values[k] > 0)
            f->condition = fmax(
                f->condition,
                (double)(root(size) / square *
                         scaled_norm(column, wide ? column_scales : row_scales, size) *
                         scaled_norm(column + size, wide ? row_scales : column_scales, f->count)));
    }
    free(stack);
}

static factor make_factor(svd_case c, size_t rows, size_t columns, bool is_complex, uint64_t *state)
{
    factor f = {rows, columns, rows < columns ? rows : columns, .condition = 1};
    f.entries = lq_new(rows * columns * sizeof *f.entries);
    f.values = lq_new(f.count * sizeof *f.values);
    double share = c.inner_rows ? 0.5 : 1;
    quad *row_scales = shuffled_scales(rows, c.row_decades * share, true, state);
    quad *column_scales = shuffled_scales(columns, c.column_decades * share, true, state);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) {
            pair entry = pattern_entry(c.pattern, i, j, rows, state);
            entry.im *= is_complex;
            f.entries[i * columns + j] =
                product(entry, (pair){row_scales[i] * column_scales[j], 0});
        }
    find_values(&f, row_scales, column_scales, c.pattern == SVD_LOW_RANK || c.pattern == SVD_ONES);
    free(row_scales);
    free(column_scales);
    return f;
}

static void multiply_factors(factor f, factor g, svd_case c, lq_matrix a, quad *values)
{
#pragma omp parallel for
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++) {
            pair entry = product(f.entries[i / g.rows * f.columns + j / g.columns],
                                 g.entries[i % g.rows * g.columns + j % g.columns]);
            double *place = a.entries + (i * a.columns + j) * (1 + a.is_complex);
            place[a.is_complex] = ldexp((double)entry.im, c.exponent);
            place[0] = ldexp((double)entry.re, c.exponent);
        }
    for (size_t i = 0; i < f.count; i++)
        for (size_t j = 0; j < g.count; j++)
            values[i * g.count + j] = f.values[i] * g.values[j] * ldexpl(1, c.exponent);
    qsort(values, f.count * g.count, sizeof *values, falling);
}

double make_svd_case(svd_case c, bool is_complex, lq_matrix *a, quad **values)
{
    *a = (lq_matrix){.count = c.count ? c.count : 1,
                     .rows = c.rows * (c.inner_rows ? c.inner_rows : 1),
                     .columns = c.columns * (c.inner_rows ? c.inner_columns : 1),
                     .is_complex = is_complex};
    size_t k = a->rows < a->columns ? a->rows : a->columns;
    a->entries = lq_new(lq_matrix_doubles(a) * sizeof(double));
    *values = lq_new(a->count * k * sizeof **values);
    pair one = {1, 0};
    double condition = 1;
#pragma omp parallel for if (a->count > 1) reduction(max : condition)
    for (size_t index = 0; index < a->count; index++) {
        uint64_t state = index * 0x9E3779B97F4A7C15U + 1;
        factor f = make_factor(c, c.rows, c.columns, is_complex, &state);
        factor g = c.inner_rows ? make_factor(c, c.inner_rows, c.inner_columns, is_complex, &state)
                                : (factor){1, 1, 1, &one, &one.re, 1};
        condition = fmax(condition, f.condition * g.condition);
        lq_matrix member = *a;
        member.entries += index * a->rows * a->columns * (1 + is_complex);
        multiply_factors(f, g, c, member, *values + index * k);
        free(f.entries);
        free(f.values);
        if (c.inner_rows) {
            free(g.entries);
            free(g.values);
        }
    }
    return condition;
}

/* y = M x or M^H x for one matrix of the batch. The caller frees y. */
static pair *apply(const lq_matrix *m, size_t index, bool adjoint, const pair *x)
{
    size_t outer = adjoint ? m->columns : m->rows, inner = adjoint ? m->rows : m->columns;
    pair *y = lq_new(outer * sizeof *y);
#pragma omp parallel for if (outer * inner > 10000)
    for (size_t i = 0; i < outer; i++)
        for (size_t j = 0; j < inner; j++) {
            size_t at = index * outer * inner + (adjoint ? j * outer + i : i * inner + j);
            quad parts[2] = {0, 0};
            for (size_t part = 0, size = 1 + m->is_complex; part < size; part++)
                parts[part] =
                    (quad)m->entries[at * size + part] + (m->low ? m->low[at * size + part] : 0);
            y[i] = sum(y[i], product((pair){parts[0], adjoint ? -parts[1] : parts[1]}, x[j]));
        }
    return y;
}

static quad distance(pair *x, const pair *y, size_t size)
{
    for (size_t i = 0; i < size; i++)
        x[i] = sum(x[i], (pair){-y[i].re, -y[i].im});
    return root(inner_product(x, x, size).re);
}

static double worse(double error, quad other)
{
    return isnan(error) || other <= error ? error : (double)other;
}

static double lost_orthogonality(const lq_matrix *m, size_t index, const pair *x)
{
    pair *image = apply(m, index, false, x), *back = apply(m, index, true, image);
    quad error = distance(back, x, m->columns) / root(inner_product(x, x, m->columns).re);
    free(image);
    free(back);
    return (double)error;
}

static quad value_of(lq_singular_value value)
{
    return ((quad)value.high + value.low) * ldexpl(1, value.exponent);
}

/* The probe's entries have a mean square of 1, so this estimates the ratio of Frobenius norms. */
static double residual(const lq_matrix *a, const lq_svd_result *result, size_t index, const pair *x)
{
    size_t k = result->left.columns;
    quad squared_norm = 0;
    pair *middle = apply(&result->right, index, true, x);
    for (size_t j = 0; j < k; j++) {
        quad sigma = value_of(result->values[index * k + j]);
        middle[j] = product(middle[j], (pair){sigma, 0});
        squared_norm += sigma * sigma;
    }
    pair *rebuilt = apply(&result->left, index, false, middle), *image = apply(a, index, false, x);
    quad error = distance(rebuilt, image, a->rows) / (squared_norm > 0 ? root(squared_norm) : 1);
    free(middle);
    free(rebuilt);
    free(image);
    return (double)error;
}

svd_errors svd_errors_of(const lq_matrix *a, const lq_svd_result *result, const quad *values)
{
    svd_errors errors = {0};
    size_t k = result->left.columns;
    uint64_t state = 7;
    pair *probe = lq_new(a->columns * sizeof *probe);
    for (size_t j = 0; j < a->columns; j++)
        probe[j].re = uniform(&state) * sqrt(3);
    for (size_t index = 0; index < a->count; index++) {
        for (size_t j = index * k; values && j < (index + 1) * k; j++) {
            quad error = value_of(result->values[j]) - values[j];
            quad unit = values[j] > 0 ? values[j] : values[index * k];
            errors.values = worse(errors.values, (error < 0 ? -error : error) / (unit ? unit : 1));
        }
        if (result->left.entries && result->right.entries)
            errors.residual = worse(errors.residual, residual(a, result, index, probe));
        const lq_matrix *sides[] = {&result->left, &result->right};
        for (int side = 0; side < 2; side++)
            if (sides[side]->entries)
                errors.orthogonality =
                    worse(errors.orthogonality, lost_orthogonality(sides[side], index, probe));
    }
    free(probe);
    return errors;
}
