#include "stats/timeline.h"

#include "core/memory.h"
#include "stats/sums.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { MOST_TIME_PER_ROW = 16 };

typedef struct {
    const lq_ensemble *ensemble;
    const lq_series *series;
} stamps;

static inline int64_t step_to(stamps c, size_t row)
{
    size_t to = lq_sample_at(c.series, row), from = lq_sample_at(c.series, row - 1);
    const int64_t *config = c.ensemble->config;
    return config ? config[to] - config[from] : (int64_t)(to - from) * c.ensemble->step;
}

static bool is_even(stamps c, lq_span chain)
{
    int64_t step = chain.count > 1 ? step_to(c, chain.first + 1) : 0;
    for (size_t i = 2; i < chain.count; i++)
        if (step_to(c, chain.first + i) != step)
            return false;
    return true;
}

/* The lower quartile of the steps. The least would let one stray configuration make most lags
 * empty, and empty lags close the window. */
static int64_t stride_of(stamps c, lq_span chain)
{
    if (is_even(c, chain))
        return step_to(c, chain.first + 1);
    size_t count = chain.count - 1;
    double *steps = lq_new(count * sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = (double)step_to(c, chain.first + i + 1);
    int64_t stride = (int64_t)gsl_stats_select(steps, 1, count, count / 4);
    free(steps);
    return stride;
}

/* The finest stride, but not of a chain that is a mere scrap beside the longest. */
static int64_t common_stride(stamps c, const lq_timeline *timeline)
{
    size_t longest = 0;
    for (size_t i = 0; i < timeline->chain_count; i++)
        longest = timeline->chains[i].count > longest ? timeline->chains[i].count : longest;
    int64_t finest = 0;
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        if (chain.count < 2 || 10 * chain.count < longest)
            continue;
        int64_t stride = stride_of(c, chain);
        finest = finest && finest < stride ? finest : stride;
    }
    return finest ? finest : 1;
}

static size_t lags_to(stamps c, size_t row, int64_t stride, size_t most)
{
    int64_t step = step_to(c, row);
    size_t lags = step <= stride ? 1 : (size_t)((step + stride / 2) / stride);
    return lags < most ? lags : most;
}

/* The time from the first row to the last, summed over chains, with no step longer than `most`. */
static double duration(stamps c, const lq_timeline *timeline, size_t most)
{
    size_t total = 0;
    for (const lq_span *chain = timeline->chains; chain < timeline->chains + timeline->chain_count;
         chain++)
        for (size_t i = 1; i < chain->count; i++)
            total += lags_to(c, chain->first + i, timeline->stride, most);
    return (double)total;
}

static void place_rows(stamps c, lq_timeline *timeline)
{
    /* Memory must follow the rows, so a series that is nearly all holes has them shortened. */
    size_t limit = MOST_TIME_PER_ROW * timeline->rows + 4096, most = limit;
    double total = duration(c, timeline, most);
    if (total == (double)(timeline->rows - timeline->chain_count))
        return;
    while (total > (double)limit)
        total = duration(c, timeline, most /= 2);
    timeline->time = lq_new(timeline->rows * sizeof *timeline->time);
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        for (size_t row = chain.first + 1; row < chain.first + chain.count; row++)
            timeline->time[row] = timeline->time[row - 1] + lags_to(c, row, timeline->stride, most);
    }
}

/* As pyerrors counts it. */
static size_t length_of(stamps c, const lq_timeline *timeline, lq_span chain)
{
    if (!timeline->time || chain.count == 1)
        return chain.count;
    const size_t *time = timeline->time + chain.first;
    return time[chain.count - 1] + (is_even(c, chain) ? time[1] : timeline->stride == 1);
}

lq_timeline lq_make_timeline(const lq_ensemble *ensemble, const lq_series *series)
{
    if (!ensemble->config && !series->sample) {
        lq_span *chain = lq_new(sizeof *chain);
        chain->count = series->count;
        return (lq_timeline){series->count, 1, chain, NULL, ensemble->step, series->count / 2};
    }
    stamps c = {ensemble, series};
    lq_timeline timeline = {.rows = series->count};
    timeline.chains = lq_new(ensemble->chain_count * sizeof *timeline.chains);
    for (size_t i = 0, first = 0; i < ensemble->chain_count; i++) {
        size_t end = lq_rows_before(series, ensemble->chain_end[i]);
        if (end > first)
            timeline.chains[timeline.chain_count++] = (lq_span){first, end - first};
        first = end;
    }
    timeline.stride = common_stride(c, &timeline);
    place_rows(c, &timeline);
    for (size_t i = 0; i < timeline.chain_count; i++) {
        size_t half = length_of(c, &timeline, timeline.chains[i]) / 2;
        timeline.lags = half > timeline.lags ? half : timeline.lags;
    }
    return timeline;
}

void lq_clear_timeline(lq_timeline *timeline)
{
    free(timeline->chains);
    free(timeline->time);
    *timeline = (lq_timeline){0};
}

void lq_centre_chains(const lq_timeline *timeline, const double *value, double *centred)
{
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        double mean = lq_mean_of(value + chain.first, chain.count);
#pragma omp simd
        for (size_t row = chain.first; row < chain.first + chain.count; row++)
            centred[row] = value[row] - mean;
    }
}
