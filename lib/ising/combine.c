#include "ising/combine.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Some runs, or some samples, at one temperature. All zero is none. */
typedef struct lq_ising_estimate {
    double count, ln_weight;
    lq_ising_row row;
    double scatter; /* runs: the sum of squared deviations of beta F; samples: its mean variance */
} estimate;

/* Runs of `sites` spins, or samples. */
typedef struct {
    bool runs;
    double sites;
} pool_kind;

static bool is_thermal_mean(int column)
{
    return (column >= ISING_E && column <= ISING_M4) || column == ISING_Q2 || column == ISING_Q4;
}

static estimate merge(pool_kind kind, estimate a, estimate b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    estimate sum = {a.count + b.count,
                    fmax(a.ln_weight, b.ln_weight) + log1p(exp(-fabs(a.ln_weight - b.ln_weight))),
                    a.row, a.scatter};
    double plain = b.count / sum.count, weighted = 1 / (1 + exp(a.ln_weight - b.ln_weight));
    double *value = sum.row.value, gap[ISING_COLUMNS];
    for (int column = 0; column < ISING_COLUMNS; column++) {
        gap[column] = b.row.value[column] - a.row.value[column];
        value[column] += gap[column] * (kind.runs && is_thermal_mean(column) ? weighted : plain);
    }
    if (kind.runs) {
        double energy_gap = value[ISING_BETA] * gap[ISING_E];
        double free_energy_gap = kind.sites * gap[ISING_FREE_ENERGY];
        value[ISING_C] += kind.sites * weighted * (1 - weighted) * energy_gap * energy_gap;
        value[ISING_E_MIN] = fmin(a.row.value[ISING_E_MIN], b.row.value[ISING_E_MIN]);
        sum.scatter += b.scatter + a.count * plain * free_energy_gap * free_energy_gap;
    } else {
        sum.scatter += (b.scatter - a.scatter) * plain;
    }
    return sum;
}

/* What is no mean, but follows from means. The result counts as one sample. */
static estimate conclude(pool_kind kind, estimate sum)
{
    estimate sample = {1, 0, sum.row, kind.runs ? sum.scatter / (sum.count - 1) : sum.scatter};
    if (kind.runs && sum.row.value[ISING_BETA] > 0)
        sample.row.value[ISING_FREE_ENERGY] = (log(sum.count) - sum.ln_weight) / kind.sites;
    sample.row.value[ISING_S] = lq_ising_entropy(&sample.row);
    sample.row.value[ISING_BINDER] = lq_ising_binder(&sample.row);
    return sample;
}

static uint32_t blocks_in(const lq_ising_pool *pool)
{
    return pool->count < LQ_ISING_BLOCKS ? pool->count : LQ_ISING_BLOCKS;
}

/* The block that takes the pool's next member. */
static lq_error next_block(lq_ising_pool *pool, uint32_t temperatures, estimate **block)
{
    estimate **place = &pool->blocks[pool->count % LQ_ISING_BLOCKS];
    if (!*place)
        LQ_TRY(lq_allocate(temperatures * sizeof **place, "the combined runs", (void **)place));
    if (pool->count++ < LQ_ISING_BLOCKS)
        memset(*place, 0, temperatures * sizeof **place);
    *block = *place;
    return NULL;
}

lq_error lq_ising_add_run(lq_ising_combination *combination, const lq_ising_run *run)
{
    if (combination->sample_finished)
        combination->runs.count = 0;
    combination->sample_finished = false;
    combination->temperatures = run->count;
    estimate *block;
    LQ_TRY(next_block(&combination->runs, run->count, &block));

    /* With the sizes of the populations, the weight is an unbiased estimate of Z. */
    pool_kind kind = {true, combination->sites};
    double ln_growth = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const double *value = run->rows[i].value;
        ln_growth += log(value[ISING_POPULATION] / run->rows[0].value[ISING_POPULATION]);
        double ln_weight = ln_growth - kind.sites * value[ISING_FREE_ENERGY];
        block[i] = merge(kind, block[i], (estimate){1, ln_weight, run->rows[i], 0});
    }
    return NULL;
}

static estimate total_of(pool_kind kind, const lq_ising_pool *pool, uint32_t temperature)
{
    estimate sum = {0};
    for (uint32_t i = 0; i < blocks_in(pool); i++)
        sum = merge(kind, sum, pool->blocks[i][temperature]);
    return conclude(kind, sum);
}

lq_error lq_ising_finish_sample(lq_ising_combination *combination)
{
    pool_kind runs = {true, combination->sites}, samples = {false, combination->sites};
    estimate *block;
    LQ_TRY(next_block(&combination->samples, combination->temperatures, &block));
    for (uint32_t i = 0; i < combination->temperatures; i++)
        block[i] = merge(samples, block[i], total_of(runs, &combination->runs, i));
    combination->sample_finished = true;
    return NULL;
}

/* Nothing is subtracted from a total, since one run may outweigh the rest by any factor. */
static void leave_each_out(pool_kind kind, const lq_ising_pool *pool, uint32_t temperature,
                           estimate *without)
{
    estimate before = {0}, after = {0};
    for (uint32_t i = blocks_in(pool); i-- > 0;) {
        without[i] = after;
        after = merge(kind, after, pool->blocks[i][temperature]);
    }
    for (uint32_t i = 0; i < blocks_in(pool); i++) {
        without[i] = conclude(kind, merge(kind, before, without[i]));
        before = merge(kind, before, pool->blocks[i][temperature]);
    }
}

static double jackknife_error(const double *values, uint32_t count)
{
    double mean = 0, squares = 0;
    for (uint32_t i = 0; i < count; i++)
        mean += (values[i] - values[0]) / count;
    for (uint32_t i = 0; i < count; i++)
        squares += pow(values[i] - values[0] - mean, 2);
    return count > 1 ? sqrt(squares * (count - 1) / count) : NAN;
}

static double q_ratio(const lq_ising_row *row)
{
    return row->value[ISING_Q4] / (row->value[ISING_Q2] * row->value[ISING_Q2]);
}

lq_ising_combined lq_ising_combine(const lq_ising_combination *combination, uint32_t temperature)
{
    pool_kind kind = {combination->samples.count == 1, combination->sites};
    const lq_ising_pool *pool = kind.runs ? &combination->runs : &combination->samples;
    estimate total = total_of(kind, pool, temperature), without[LQ_ISING_BLOCKS];
    lq_ising_combined result = {
        .mean = total.row, .q_ratio = q_ratio(&total.row), .free_energy_variance = total.scatter};
    leave_each_out(kind, pool, temperature, without);

    double values[LQ_ISING_BLOCKS];
    uint32_t count = blocks_in(pool);
    for (int column = 0; column < ISING_COLUMNS; column++) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = without[i].row.value[column];
        result.error.value[column] = jackknife_error(values, count);
    }
    for (uint32_t i = 0; i < count; i++)
        values[i] = q_ratio(&without[i].row);
    result.q_ratio_error = jackknife_error(values, count);
    if (kind.runs)
        result.error.value[ISING_E_MIN] = NAN;
    return result;
}

void lq_ising_combination_free(lq_ising_combination *combination)
{
    for (int i = 0; i < LQ_ISING_BLOCKS; i++) {
        free(combination->runs.blocks[i]);
        free(combination->samples.blocks[i]);
    }
}
