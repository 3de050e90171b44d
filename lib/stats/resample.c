#include "stats/resample.h"

#ifdef __AVX2__
#define LQ_LANES 8
#else
#define LQ_LANES 4
#endif

#include "core/memory.h"
#include "kernels/philox.h"
#include "stats/sums.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

lq_bins lq_make_bins(const lq_timeline *timeline, const lq_series *series, size_t length)
{
    size_t most = timeline->rows / length + timeline->chain_count;
    lq_bins bins = {0, lq_new(most * sizeof *bins.end), lq_new(most * sizeof *bins.rows)};
    for (size_t i = 0; i < timeline->chain_count; i++) {
        lq_span chain = timeline->chains[i];
        size_t count = chain.count < length ? 1 : chain.count / length;
        for (size_t bin = 0; bin < count; bin++) {
            size_t first = chain.count * bin / count, end = chain.count * (bin + 1) / count;
            bins.end[bins.count] = lq_sample_at(series, chain.first + end - 1) + 1;
            bins.rows[bins.count++] = end - first;
        }
    }
    return bins;
}

void lq_clear_bins(lq_bins *bins)
{
    free(bins->end);
    free(bins->rows);
}

typedef struct {
    double sum, rows; /* the sum is of the distances from the mean */
} tally;

/* Resamples are held as shifts from the full value, whose own rounding may be far larger. */
typedef struct step {
    const lq_quantity *quantity;
    double shift;
    tally all, *bins;     /* of a mean */
    struct step **inputs; /* of a function */
    struct step *next;
} step;

/* A quantity and all it rests on, inputs first. */
typedef struct {
    step *first, *last;
    void *tree; /* of the steps, by their quantities */
    double *scratch;
    size_t most_inputs;
} program;

static void tally_bins(step *mean, const lq_bins *bins)
{
    const lq_series *series = &mean->quantity->series;
    mean->bins = lq_new(bins->count * sizeof *mean->bins);
    for (size_t i = 0, first = 0; i < bins->count; i++) {
        size_t end = i + 1 < bins->count ? lq_rows_before(series, bins->end[i]) : series->count;
        double sum = lq_sum_about(series->value + first, end - first, mean->quantity->value);
        mean->bins[i] = (tally){sum, (double)(end - first)};
        mean->all.sum += sum;
        first = end;
    }
    mean->all.rows = (double)series->count;
}

static int compare_steps(const void *a, const void *b)
{
    size_t first = ((const step *)a)->quantity->number,
           second = ((const step *)b)->quantity->number;
    return (first > second) - (first < second);
}

static step *add_step(program *p, const lq_quantity *quantity, const lq_bins *bins)
{
    step **known = tfind(&(step){.quantity = quantity}, &p->tree, compare_steps);
    if (known)
        return *known;
    step *added = lq_new(sizeof *added);
    *added = (step){quantity, .inputs = lq_new(quantity->input_count * sizeof(step *))};
    for (size_t i = 0; i < quantity->input_count; i++)
        added->inputs[i] = add_step(p, quantity->inputs[i].of, bins);
    if (quantity->series.count > 0)
        tally_bins(added, bins);
    if (quantity->input_count > p->most_inputs)
        p->most_inputs = quantity->input_count;
    lq_allocated(tsearch(added, &p->tree, compare_steps));
    *(p->last ? &p->last->next : &p->first) = added;
    return p->last = added;
}

static program make_program(const lq_quantity *quantity, const lq_bins *bins)
{
    program p = {0};
    add_step(&p, quantity, bins);
    p.scratch = lq_new(2 * p.most_inputs * sizeof *p.scratch);
    return p;
}

static void clear_program(program *p)
{
    for (step *s = p->first; s; s = s->next) {
        free(s->bins);
        free(s->inputs);
    }
    tdestroy(p->tree, free);
    free(p->scratch);
}

static void shift_mean(step *mean, tally taken)
{
    mean->shift = taken.sum / taken.rows - mean->all.sum / mean->all.rows;
}

static void shift_function(const program *p, step *s)
{
    const lq_quantity *q = s->quantity;
    double linear = 0, size = fabs(q->value);
    for (size_t i = 0; i < q->input_count; i++) {
        double shift = s->inputs[i]->shift, value = q->inputs[i].of->value;
        p->scratch[i] = value + shift;
        if (shift != 0) {
            linear += q->inputs[i].slope * shift;
            size += fabs(q->inputs[i].slope * value);
        }
    }
    double full = q->function(q->context, p->scratch, p->scratch + q->input_count) - q->value;
    /* Where the two differ by rounding alone, the linear shift has more digits. */
    s->shift = fabs(full - linear) < 8 * DBL_EPSILON * size ? linear : full;
}

/* The shift of the quantity, once those of the means are set. */
static double run(const program *p)
{
    for (step *s = p->first; s; s = s->next)
        if (s->quantity->function)
            shift_function(p, s);
    return p->last->shift;
}

/* For bins of unequal length this is the delete-m jackknife of Busing, Meijer and van der Leeden.
 */
double lq_jackknife_error(const lq_quantity *quantity, const lq_bins *bins)
{
    program p = make_program(quantity, bins);
    double *pseudo = lq_new(bins->count * sizeof *pseudo), rows = 0, centre = 0;
    for (size_t i = 0; i < bins->count; i++)
        rows += (double)bins->rows[i];
    for (size_t i = 0; i < bins->count; i++) {
        for (step *s = p.first; s; s = s->next)
            if (s->bins)
                shift_mean(s, (tally){s->all.sum - s->bins[i].sum, s->all.rows - s->bins[i].rows});
        pseudo[i] = (rows / (double)bins->rows[i] - 1) * run(&p);
        centre += pseudo[i] * (double)bins->rows[i] / rows;
    }
    for (size_t i = 0; i < bins->count; i++)
        pseudo[i] = (pseudo[i] - centre) / sqrt(rows / (double)bins->rows[i] - 1);
    double error = cblas_dnrm2((int)bins->count, pseudo, 1);
    free(pseudo);
    clear_program(&p);
    return error / sqrt((double)bins->count);
}

/* Each lane draws four bins. */
static void draw_bins(size_t count, uint32_t resample, uint64_t seed, uint32_t *times_drawn)
{
    memset(times_drawn, 0, count * sizeof *times_drawn);
    word places;
    for (uint32_t lane = 0; lane < LQ_LANES; lane++)
        places[lane] = 4 * lane;
    for (size_t first = 0; first < count; first += 4 * LQ_LANES, places += 4 * LQ_LANES) {
        philox_block random =
            philox((philox_block){{places, splat_word(resample)}}, seed, PHILOX_ROUNDS);
        for (size_t j = 0; j < 4; j++) {
            word drawn = multiply_words(random.w[j], (uint32_t)count).high;
            for (size_t lane = 0; lane < LQ_LANES && first + 4 * lane + j < count; lane++)
                times_drawn[drawn[lane]]++;
        }
    }
}

static tally take_drawn(const tally *bins, const uint32_t *times_drawn, size_t count)
{
    tally taken = {0};
    for (size_t i = 0; i < count; i++) {
        taken.sum += times_drawn[i] * bins[i].sum;
        taken.rows += times_drawn[i] * bins[i].rows;
    }
    return taken;
}

double lq_bootstrap_error(const lq_quantity *quantity, const lq_bins *bins, size_t resamples,
                          uint64_t seed)
{
    program p = make_program(quantity, bins);
    double *shifts = lq_new(resamples * sizeof *shifts);
    uint32_t *times_drawn = lq_new(bins->count * sizeof *times_drawn);
    for (size_t r = 0; r < resamples; r++) {
        draw_bins(bins->count, (uint32_t)r, seed, times_drawn);
        for (step *s = p.first; s; s = s->next)
            if (s->bins)
                shift_mean(s, take_drawn(s->bins, times_drawn, bins->count));
        shifts[r] = run(&p);
    }
    double centre = lq_mean_of(shifts, resamples), count = (double)bins->count;
    for (size_t r = 0; r < resamples; r++)
        shifts[r] -= centre;
    double error = cblas_dnrm2((int)resamples, shifts, 1);
    free(times_drawn);
    free(shifts);
    clear_program(&p);
    return error * sqrt(count / (count - 1) / (double)(resamples - 1));
}
