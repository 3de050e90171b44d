#include "analysis/scan.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"
#include "stats/reweight.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BETAS = 10000 };

static lq_error add_range(char *text, lq_betas *betas)
{
    double part[4] = {0, 0, 1};
    int count = 0;
    for (char *piece; count < 4 && (piece = strsep(&text, ":")); count++)
        if (!lq_parse_real(piece, &part[count]))
            return lq_fail(LQ_USAGE, "'%s' is not a number", piece);
    double steps = count == 1 ? 0 : floor((part[1] - part[0]) / part[2] + 1e-9);
    if (count % 2 == 0 || !(steps >= 0))
        return lq_fail(LQ_USAGE, "a range is FIRST:LAST:STEP");
    if (steps + (double)betas->count >= MOST_BETAS)
        return lq_fail(LQ_USAGE, "more than %d values", MOST_BETAS);
    for (int i = 0; i <= (int)steps; i++)
        betas->values[betas->count++] = lq_rounded(part[0] + i * part[2], 14);
    return NULL;
}

lq_error lq_parse_betas(const char *text, lq_betas *betas)
{
    *betas = (lq_betas){lq_new(MOST_BETAS * sizeof *betas->values), 0};
    char *copy = lq_format("%s", text), *rest = copy;
    lq_error error = NULL;
    for (char *item; !error && (item = strsep(&rest, ","));)
        error = add_range(item, betas);
    free(copy);
    gsl_sort(betas->values, 1, betas->count);
    size_t distinct = 0;
    for (size_t i = 0; i < betas->count; i++)
        if (i == 0 || betas->values[i] != betas->values[i - 1])
            betas->values[distinct++] = betas->values[i];
    betas->count = distinct;
    return error;
}

static void add_curve(lq_results *results, const lq_curve *curve, double beta)
{
    bool has_x = lq_has_x(curve);
    char *base = lq_base_of(curve->name), *pairs = lq_pairs_of(curve->name, NULL);
    char *tag = lq_format("reweight=%s", has_x ? lq_real_text(beta).text : "beta");
    char *name = lq_join_name(base, pairs, tag);
    for (const lq_point *point = curve->points; point < curve->points + curve->count; point++)
        lq_add_result(results, name, has_x ? point->x : beta, point->quantity);
    free(name);
    free(tag);
    free(pairs);
    free(base);
}

typedef struct {
    const lq_recipe *recipe;
    lq_reweighting reweighting;
    size_t curve; /* whose peak is sought */
} scan;

/* The recipe has worked on these observables before, so it does not fail now. */
static lq_catalog catalog_with(const scan *s, const lq_series *weights)
{
    lq_catalog catalog;
    lq_error_free(lq_follow_recipe(s->recipe, s->reweighting.pool, weights, &catalog));
    return catalog;
}

static const lq_quantity *quantity_at(const scan *s, double beta)
{
    lq_catalog catalog = catalog_with(s, lq_weights_at(&s->reweighting, beta));
    const lq_quantity *quantity = catalog.curves[s->curve].points[0].quantity;
    lq_clear_catalog(&catalog);
    return quantity;
}

static double height_at(const scan *s, double beta)
{
    size_t mark = s->reweighting.pool->count;
    double height = quantity_at(s, beta)->value;
    lq_pool_release(s->reweighting.pool, mark);
    return height;
}

/* Narrows the bracket until a parabola is exact, so that the result does not depend on the list. */
static const lq_quantity *find_peak(const scan *s, double low, double best, double high)
{
    double step = 1e-3 * s->reweighting.reach, height = height_at(s, best);
    while (high - low > step && high - low > 1e-12 * fabs(high)) {
        bool above = high - best > best - low;
        double trial = best + 0.382 * ((above ? high : low) - best), found = height_at(s, trial);
        if (found > height) {
            *(above ? &low : &high) = best;
            best = trial;
            height = found;
        } else {
            *(above ? &high : &low) = trial;
        }
    }
    const lq_quantity *heights[3];
    for (int i = 0; i < 3; i++)
        heights[i] = quantity_at(s, best + (i - 1) * step);
    return lq_vertex(s->reweighting.pool, heights, best, step);
}

/* `rows` holds the curve at each beta. */
static void add_peak(lq_results *results, const scan *s, const char *name, const lq_results *rows)
{
    size_t top = 0;
    for (size_t i = 1; i < rows->count; i++)
        top = rows->rows[i].estimate.value > rows->rows[top].estimate.value ? i : top;
    if (top == 0 || top + 1 == rows->count) {
        if (rows->count > 2)
            lq_notice("%s has no peak between beta = %.10g and %.10g", name, rows->rows[0].x,
                      rows->rows[rows->count - 1].x);
        return;
    }
    size_t mark = s->reweighting.pool->count;
    char *peak = lq_name_derived_from("beta_peak", name);
    const lq_result *row = &rows->rows[top];
    lq_add_result(results, peak, NAN, find_peak(s, row[-1].x, row->x, row[1].x));
    lq_pool_release(s->reweighting.pool, mark);
    free(peak);
}

static void move_rows(lq_results *from, lq_results *to)
{
    to->rows = lq_reach(to->rows, &to->room, to->count + from->count, sizeof *to->rows);
    for (size_t i = 0; i < from->count; i++)
        to->rows[to->count++] = from->rows[i];
    free(from->rows);
}

/* Fills one list of results for each curve. */
static void scan_betas(const scan *s, lq_betas betas, lq_results *curves)
{
    char *beyond = NULL;
    for (size_t i = 0; i < betas.count; i++) {
        size_t mark = s->reweighting.pool->count;
        const lq_series *weights = lq_weights_at(&s->reweighting, betas.values[i]);
        if (lq_weights_overlap(weights)) {
            lq_catalog catalog = catalog_with(s, weights);
            for (size_t c = 0; c < catalog.count; c++)
                add_curve(&curves[c], &catalog.curves[c], betas.values[i]);
            lq_clear_catalog(&catalog);
        } else {
            lq_append(&beyond, "%s%.10g", beyond ? ", " : "", betas.values[i]);
        }
        lq_pool_release(s->reweighting.pool, mark);
    }
    if (beyond)
        lq_warn_in(curves,
                   "--reweight: too few configurations carry the weight, so these are left "
                   "out: beta = %.200s%s",
                   beyond, strlen(beyond) > 200 ? " ..." : "");
    free(beyond);
}

lq_error lq_add_reweighted(lq_results *results, const lq_catalog *plain, lq_betas betas)
{
    scan s = {.recipe = results->recipe};
    LQ_TRY(lq_prepare_reweighting(plain, &s.reweighting));
    lq_results *curves = lq_new(plain->count * sizeof *curves);
    for (size_t c = 0; c < plain->count; c++)
        curves[c] = (lq_results){.recipe = results->recipe, .ensemble = results->ensemble};
    scan_betas(&s, betas, curves);
    for (s.curve = 0; s.curve < plain->count; s.curve++) {
        const lq_curve *curve = &plain->curves[s.curve];
        if (s.curve >= plain->measured && !lq_has_x(curve))
            add_peak(results, &s, curve->name, &curves[s.curve]);
    }
    for (size_t c = 0; c < plain->count; c++)
        move_rows(&curves[c], results);
    free(curves);
    return NULL;
}
