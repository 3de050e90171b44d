#include "analysis/draft.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DROPPED UINT32_MAX

static bool is_observable(const lq_observable *observable, const char *name, double x)
{
    return (observable->x == x || (isnan(observable->x) && isnan(x))) &&
           strcmp(observable->name, name) == 0;
}

size_t lq_draft_observable_at(lq_draft *draft, const char *name, double x, bool numbered)
{
    size_t known = draft->keys.count, guess = known ? draft->observables[draft->last].successor : 0;
    if (known && is_observable(&draft->observables[guess].observable, name, x))
        return draft->last = guess;
    char *key = lq_format("%a %s", isnan(x) ? NAN : x + 0.0, name);
    size_t number = lq_number_of(&draft->keys, key);
    free(key);
    if (number == known) {
        draft->observables = lq_reach(draft->observables, &draft->observable_room, number,
                                      sizeof *draft->observables);
        draft->observables[number] =
            (lq_draft_observable){.observable = {lq_format("%s", name), x + 0.0, numbered, {0}},
                                  .name_number = lq_number_of(&draft->names, name)};
    }
    draft->observables[draft->last].successor = number;
    return draft->last = number;
}

/* Small arrays grow fast, since each move copies them. The analysis will need a few times what the
 * values themselves take. */
static lq_error widen(size_t *room)
{
    *room = (*room < 16384 ? 8 : 2) * *room + 4;
    if (*room < (size_t)1 << 22)
        return NULL;
    return lq_check_memory(32 * (double)*room, lq_memory_available(), "so many rows");
}

static lq_stamp even_row(const lq_draft *draft, size_t row)
{
    lq_stamp first = draft->first_row;
    return (lq_stamp){first.config + (int64_t)row * draft->step, first.chain,
                      first.line + (uint32_t)row};
}

static void list_rows(lq_draft *draft)
{
    if (draft->rows)
        return;
    draft->row_room = draft->row_count;
    draft->rows = lq_new(draft->row_room * sizeof *draft->rows);
    for (size_t row = 0; row < draft->row_count; row++)
        draft->rows[row] = even_row(draft, row);
}

lq_error lq_draft_add_row(lq_draft *draft, lq_stamp stamp)
{
    if (draft->row_count == 0)
        draft->first_row = stamp;
    if (draft->row_count < 2)
        draft->step =
            stamp.config > draft->first_row.config ? stamp.config - draft->first_row.config : 1;
    if (!draft->rows) {
        lq_stamp even = even_row(draft, draft->row_count);
        if (stamp.config == even.config && stamp.chain == even.chain && stamp.line == even.line) {
            draft->row_count++;
            return NULL;
        }
        list_rows(draft);
    }
    if (draft->row_count == draft->row_room) {
        LQ_TRY(widen(&draft->row_room));
        draft->rows = lq_resize(draft->rows, draft->row_room * sizeof stamp);
    }
    draft->rows[draft->row_count++] = stamp;
    return NULL;
}

static void list_samples(lq_series *series, size_t room)
{
    if (series->sample)
        return;
    series->sample = lq_new(room * sizeof *series->sample);
    for (size_t i = 0; i < series->count; i++)
        series->sample[i] = (uint32_t)i;
}

static inline lq_error add_value(lq_draft_observable *growing, size_t row, double value)
{
    lq_series *series = &growing->observable.series;
    if (series->count == growing->room) {
        LQ_TRY(widen(&growing->room));
        series->value = lq_resize_large(series->value, growing->room * sizeof value);
        if (series->sample)
            series->sample = lq_resize(series->sample, growing->room * sizeof *series->sample);
    }
    if (series->count != row) {
        list_samples(series, growing->room);
        series->sample[series->count] = (uint32_t)row;
    }
    series->value[series->count++] = value;
    return NULL;
}

lq_error lq_draft_add_values(lq_draft *draft, const size_t *observables, const double *values,
                             size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            LQ_TRY(add_value(&draft->observables[observables[i]], draft->row_count - 1, values[i]));
    return NULL;
}

static int compare_stamps(lq_stamp a, lq_stamp b)
{
    return a.chain != b.chain ? (a.chain > b.chain) - (a.chain < b.chain)
                              : (a.config > b.config) - (a.config < b.config);
}

static int compare_rows(const void *a, const void *b, void *stamps)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    int order = compare_stamps(((lq_stamp *)stamps)[first], ((lq_stamp *)stamps)[second]);
    return order ? order : (first > second) - (first < second);
}

/* Numbers the configurations. Returns the sample of each row, or NULL if that is its number. */
static uint32_t *number_samples(lq_draft *draft, uint64_t drop, lq_ensemble *ensemble)
{
    ensemble->chain_count = draft->chains.count;
    ensemble->chain_end = lq_new(ensemble->chain_count * sizeof *ensemble->chain_end);
    if (!draft->rows && drop == 0) {
        ensemble->sample_count = ensemble->chain_end[0] = draft->row_count;
        ensemble->step = draft->step;
        return NULL;
    }
    list_rows(draft);
    lq_series order = {.count = draft->row_count};
    for (size_t i = 1; i < order.count && !order.sample; i++) {
        if (compare_stamps(draft->rows[i - 1], draft->rows[i]) <= 0)
            continue;
        list_samples(&order, order.count);
        qsort_r(order.sample, order.count, sizeof *order.sample, compare_rows, draft->rows);
    }
    uint32_t *sample_of = lq_new(order.count * sizeof *sample_of);
    ensemble->config = lq_new(order.count * sizeof *ensemble->config);
    lq_stamp last = {0};
    for (size_t i = 0, seen = 0; i < order.count; i++) {
        size_t row = lq_sample_at(&order, i);
        lq_stamp stamp = draft->rows[row];
        seen = stamp.chain == last.chain ? seen : 0;
        if ((seen == 0 || stamp.config != last.config) && ++seen > drop)
            ensemble->config[ensemble->sample_count++] = stamp.config;
        sample_of[row] = seen > drop ? (uint32_t)(ensemble->sample_count - 1) : DROPPED;
        ensemble->chain_end[stamp.chain] = ensemble->sample_count;
        last = stamp;
    }
    free(order.sample);
    return sample_of;
}

typedef struct {
    uint32_t sample, row;
    double value;
} entry;

static int compare_entries(const void *a, const void *b)
{
    const entry *first = a, *second = b;
    return first->sample != second->sample ? (first->sample > second->sample ? 1 : -1)
                                           : (first->row > second->row ? 1 : -1);
}

/* Turns the series' rows into samples, and puts them in order. */
static bool sort_series(const lq_draft *draft, const uint32_t *sample_of, lq_series *series,
                        lq_repeat *repeat)
{
    size_t count = 0;
    bool sorted = true, repeats = false;
    entry *entries = lq_new(series->count * sizeof *entries);
    for (size_t i = 0; i < series->count; i++) {
        size_t row = lq_sample_at(series, i);
        entries[count] = (entry){sample_of[row], (uint32_t)row, series->value[i]};
        sorted &= count == 0 || entries[count - 1].sample <= sample_of[row];
        count += sample_of[row] != DROPPED;
    }
    if (!sorted)
        qsort(entries, count, sizeof *entries, compare_entries);
    list_samples(series, series->count);
    series->count = count;
    for (size_t i = 0; i < count && !repeats; i++) {
        series->sample[i] = entries[i].sample;
        series->value[i] = entries[i].value;
        if ((repeats = i > 0 && entries[i].sample == entries[i - 1].sample))
            *repeat =
                (lq_repeat){NULL, draft->rows[entries[i - 1].row], draft->rows[entries[i].row]};
    }
    free(entries);
    return !repeats;
}

static bool place_series(const lq_draft *draft, const uint32_t *sample_of, lq_series *series,
                         lq_repeat *repeat)
{
    size_t in_place = 0;
    while (in_place < series->count && sample_of[lq_sample_at(series, in_place)] == in_place)
        in_place++;
    bool complete = in_place == series->count;
    if (!complete && !sort_series(draft, sample_of, series, repeat))
        return false;
    if (complete || series->count == 0 || series->sample[series->count - 1] == series->count - 1) {
        free(series->sample);
        series->sample = NULL;
    }
    return true;
}

static int compare_observables(const void *a, const void *b)
{
    const lq_draft_observable *first = a, *second = b;
    if (first->name_number != second->name_number)
        return first->name_number > second->name_number ? 1 : -1;
    return isnan(second->observable.x) || first->observable.x > second->observable.x ? 1 : -1;
}

bool lq_finish_draft(lq_draft *draft, uint64_t drop, lq_ensemble *ensemble, lq_repeat *repeat)
{
    size_t count = draft->keys.count;
    uint32_t *sample_of = number_samples(draft, drop, ensemble);
    if (count > 0)
        qsort(draft->observables, count, sizeof *draft->observables, compare_observables);
    ensemble->observables = lq_new(count * sizeof *ensemble->observables);
    bool distinct = true;
    for (size_t i = 0; i < count && distinct; i++) {
        lq_observable *observable = &draft->observables[i].observable;
        distinct = !sample_of || place_series(draft, sample_of, &observable->series, repeat);
        repeat->observable = observable->name;
        if (distinct && observable->series.count > 0) {
            ensemble->observables[ensemble->observable_count++] = *observable;
            *observable = (lq_observable){0};
        }
    }
    free(sample_of);
    return distinct;
}

void lq_clear_draft(lq_draft *draft)
{
    for (size_t i = 0; i < draft->keys.count; i++) {
        free(draft->observables[i].observable.name);
        lq_clear_series(&draft->observables[i].observable.series);
    }
    free(draft->observables);
    free(draft->rows);
    lq_clear_dictionary(&draft->chains);
    lq_clear_dictionary(&draft->names);
    lq_clear_dictionary(&draft->keys);
    *draft = (lq_draft){0};
}
