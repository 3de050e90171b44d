#include "stats/quantity.h"

#include "core/memory.h"
#include "stats/sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *lq_pool_adopt(lq_pool *pool, void *block)
{
    pool->blocks = lq_reach(pool->blocks, &pool->room, pool->count, sizeof *pool->blocks);
    return pool->blocks[pool->count++] = block;
}

void *lq_pool_new(lq_pool *pool, size_t size)
{
    return lq_pool_adopt(pool, lq_new(size));
}

void lq_pool_release(lq_pool *pool, size_t count)
{
    while (pool->count > count)
        free(pool->blocks[--pool->count]);
    if (count == 0) {
        free(pool->blocks);
        *pool = (lq_pool){.ensemble = pool->ensemble};
    }
}

static lq_quantity *new_quantity(lq_pool *pool, double value, size_t most_terms)
{
    lq_quantity *quantity = lq_pool_new(pool, sizeof *quantity);
    quantity->value = value;
    quantity->number = pool->count;
    quantity->terms = lq_pool_new(pool, most_terms * sizeof *quantity->terms);
    return quantity;
}

const lq_quantity *lq_constant(lq_pool *pool, double value)
{
    return new_quantity(pool, value, 0);
}

const lq_quantity *lq_mean(lq_pool *pool, lq_series series)
{
    lq_quantity *mean = new_quantity(pool, lq_mean_of(series.value, series.count), 1);
    mean->series = series;
    mean->terms[mean->term_count++] = (lq_term){mean, 1};
    return mean;
}

const lq_quantity *lq_given(lq_pool *pool, double value, double error)
{
    lq_quantity *given = new_quantity(pool, value, 1);
    given->error = error;
    given->terms[given->term_count++] = (lq_term){given, 1};
    return given;
}

double lq_given_error(const lq_quantity *quantity)
{
    double error = 0;
    for (size_t i = 0; i < quantity->term_count; i++)
        error = hypot(error, quantity->terms[i].slope * quantity->terms[i].of->error);
    return error;
}

static int compare_terms(const void *a, const void *b)
{
    size_t first = ((const lq_term *)a)->of->number, second = ((const lq_term *)b)->of->number;
    return (first > second) - (first < second);
}

/* Gives each mean one term. A mean that has no effect is kept only if it would be the last. */
static void merge_terms(lq_quantity *quantity)
{
    lq_term *terms = quantity->terms;
    qsort(terms, quantity->term_count, sizeof *terms, compare_terms);
    size_t kept = 0;
    for (size_t i = 0; i < quantity->term_count; i++) {
        bool last = i + 1 == quantity->term_count;
        if (!last && terms[i + 1].of == terms[i].of)
            terms[i + 1].slope += terms[i].slope;
        else if (terms[i].slope != 0 || (last && kept == 0))
            terms[kept++] = terms[i];
    }
    quantity->term_count = kept;
}

const lq_quantity *lq_apply(lq_pool *pool, lq_function function, const void *context,
                            const lq_quantity *const *inputs, size_t count)
{
    double *values = lq_new(2 * count * sizeof *values), *slopes = values + count;
    size_t most_terms = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = inputs[i]->value;
        most_terms += inputs[i]->term_count;
    }
    lq_quantity *result = new_quantity(pool, function(context, values, slopes), most_terms);
    result->function = function;
    result->context = context;
    result->input_count = count;
    result->inputs = lq_pool_new(pool, count * sizeof *result->inputs);
    for (size_t i = 0; i < count; i++) {
        result->inputs[i] = (lq_term){inputs[i], slopes[i]};
        for (size_t j = 0; j < inputs[i]->term_count; j++) {
            lq_term term = inputs[i]->terms[j];
            result->terms[result->term_count++] = (lq_term){term.of, slopes[i] * term.slope};
        }
    }
    merge_terms(result);
    free(values);
    return result;
}

/* Moves *row on to the sample. False if the series lacks it. */
static inline bool seek(const lq_series *series, size_t sample, size_t *row)
{
    if (!series->sample)
        return (*row = sample) < series->count;
    while (*row < series->count && lq_sample_at(series, *row) < sample)
        ++*row;
    return *row < series->count && lq_sample_at(series, *row) == sample;
}

lq_series lq_map_series(lq_pool *pool, lq_function function, const void *context,
                        const lq_series *inputs, size_t count)
{
    lq_series result = {.value = lq_pool_new(pool, inputs->count * sizeof *result.value)};
    for (size_t i = 0; i < count && !result.sample; i++)
        if (inputs[i].sample)
            result.sample = lq_pool_new(pool, inputs->count * sizeof *result.sample);
    double *values = lq_new(2 * count * sizeof *values);
    size_t *rows = lq_new(count * sizeof *rows);
    for (size_t row = 0; row < inputs->count; row++) {
        size_t sample = lq_sample_at(inputs, row), found = 0;
        for (; found < count && seek(&inputs[found], sample, &rows[found]); found++)
            values[found] = inputs[found].value[rows[found]];
        if (found < count)
            continue;
        if (result.sample)
            result.sample[result.count] = (uint32_t)sample;
        result.value[result.count++] = function(context, values, values + count);
    }
    free(values);
    free(rows);
    return result;
}

/* Adds the samples of `other` to those of `all`, which has no values yet. */
static void unite(lq_series *all, const lq_series *other)
{
    if (!all->sample && !other->sample) {
        all->count = other->count > all->count ? other->count : all->count;
        return;
    }
    uint32_t *merged = lq_new((all->count + other->count) * sizeof *merged);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < all->count || j < other->count;) {
        size_t a = i < all->count ? lq_sample_at(all, i) : SIZE_MAX;
        size_t b = j < other->count ? lq_sample_at(other, j) : SIZE_MAX;
        merged[count++] = (uint32_t)(a < b ? a : b);
        i += a <= b;
        j += b <= a;
    }
    free(all->sample);
    *all = (lq_series){.count = count, .sample = merged};
}

static void add_part(lq_series *all, const lq_series *part, double weight, double mean,
                     double rounding)
{
    if (part->count == all->count) {
#pragma omp simd
        for (size_t row = 0; row < part->count; row++)
            all->value[row] += weight * (part->value[row] - mean - rounding);
        return;
    }
    for (size_t row = 0, place = 0; row < part->count; row++) {
        seek(all, lq_sample_at(part, row), &place);
        all->value[place] += weight * (part->value[row] - mean - rounding);
    }
}

lq_series lq_fluctuations(const lq_quantity *quantity)
{
    lq_series all = {0};
    for (size_t i = 0; i < quantity->term_count; i++)
        unite(&all, &quantity->terms[i].of->series);
    size_t size = all.count * sizeof *all.value;
    all.value = memset(lq_resize_large(NULL, size), 0, size);
    for (size_t i = 0; i < quantity->term_count; i++) {
        const lq_quantity *mean = quantity->terms[i].of;
        const lq_series *part = &mean->series;
        /* A mean over fewer samples gives each of them more weight. */
        double weight = quantity->terms[i].slope * ((double)all.count / (double)part->count);
        double rounding = lq_sum_about(part->value, part->count, mean->value) / (double)part->count;
        add_part(&all, part, weight, mean->value, rounding);
    }
    return all;
}
