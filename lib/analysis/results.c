#include "analysis/results.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"
#include "table/dictionary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 30 };

void lq_add_estimate(lq_results *results, const char *name, double x, lq_estimate estimate)
{
    results->rows = lq_reach(results->rows, &results->room, results->count, sizeof *results->rows);
    results->rows[results->count++] = (lq_result){lq_format("%s", name), x, estimate};
}

void lq_add_result(lq_results *results, const char *name, double x, const lq_quantity *quantity)
{
    lq_add_estimate(results, name, x,
                    lq_estimate_of(results->ensemble, quantity, &results->recipe->errors));
}

void lq_warn_in(const lq_results *results, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lq_vformat(format, arguments);
    va_end(arguments);
    if (results->recipe->data.count > 1 && results->ensemble->name)
        lq_warning("%s: %s", results->ensemble->name, text);
    else
        lq_warning("%s", text);
    free(text);
}

/* Of the rows that share a doubt, the greatest is the one to speak of. */
static double gravity(const lq_result *row, lq_doubt doubt)
{
    if (doubt == LQ_DOUBT_UNTHERMALISED)
        return (double)row->estimate.samples_to_drop;
    return row->estimate.tau_int / (double)row->estimate.rows;
}

static char *explain(const lq_results *results, const lq_result *row, lq_doubt doubt)
{
    const lq_estimate *e = &row->estimate;
    bool is_scale = lq_has_base(row->name, "t0") || lq_has_base(row->name, "w0");
    switch (doubt) {
    case LQ_DOUBT_NO_VALUE:
        return lq_format("%s", is_scale && results->recipe->scale
                                   ? "not within the flow times measured, so NA"
                                   : "not defined at these means, so NA");
    case LQ_DOUBT_NO_ERROR:
        return lq_format("%s", results->recipe->errors.method == LQ_GAMMA_METHOD
                                   ? "no finite derivative at these means, so the error is NA"
                                   : "a single bin, or no value on a resample, so the error is NA");
    case LQ_DOUBT_TOO_SHORT:
        return lq_format("the chain is too short, and the error may be too small: %zu rows, but "
                         "tau_int = %.2g calls for %.0f or more",
                         e->rows, e->tau_int, fmax(LQ_LEAST_TAUS * e->tau_int, 4 * e->window));
    case LQ_DOUBT_UNTHERMALISED:
        return lq_format("the start of a chain has not thermalised; try --drop %zu",
                         (size_t)results->recipe->load.drop + e->samples_to_drop);
    case LQ_DOUBT_CHAINS_DISAGREE:
        return lq_format("the chains disagree by more than their errors allow");
    default:
        return lq_format("bins of %.0f are too short for tau_int = %.2g, so the error is too small",
                         e->window, e->tau_int);
    }
}

static void warn_of(const lq_results *results, lq_doubt doubt)
{
    const lq_result *worst = NULL;
    lq_dictionary doubted = {0};
    for (const lq_result *row = results->rows; row < results->rows + results->count; row++) {
        if (!row->estimate.doubt[doubt])
            continue;
        char *name = lq_name_without(row->name, LQ_MOMENTUM_KEY);
        lq_number_of(&doubted, name);
        free(name);
        worst = !worst || gravity(row, doubt) > gravity(worst, doubt) ? row : worst;
        char *cause = explain(results, row, doubt);
        lq_detail("%s%s%s: %s", row->name,
                  isnan(row->x) ? "" : " at x = ", isnan(row->x) ? "" : lq_real_text(row->x).text,
                  cause);
        free(cause);
    }
    if (!worst)
        return;
    char *names = NULL;
    for (size_t i = 0; i < doubted.count && i < MOST_NAMES; i++)
        lq_append(&names, "%s%s", i ? ", " : "", doubted.texts[i]);
    if (doubted.count > MOST_NAMES)
        lq_append(&names, " and %zu more (-v lists them)", doubted.count - MOST_NAMES);
    lq_clear_dictionary(&doubted);
    char *cause = explain(results, worst, doubt);
    lq_warn_in(results, "%s: %s", names, cause);
    free(cause);
    free(names);
}

void lq_warn_of_doubts(const lq_results *results)
{
    for (int doubt = 0; doubt < LQ_DOUBTS; doubt++)
        warn_of(results, doubt);
}

void lq_clear_results(lq_results *results)
{
    for (size_t i = 0; i < results->count; i++)
        free(results->rows[i].name);
    free(results->rows);
    *results = (lq_results){.recipe = results->recipe, .ensemble = results->ensemble};
}
