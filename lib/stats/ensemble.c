#include "stats/ensemble.h"

#include <stdlib.h>

size_t lq_rows_before(const lq_series *series, size_t sample)
{
    size_t low = 0, high = series->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lq_sample_at(series, middle) < sample)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lq_clear_series(lq_series *series)
{
    free(series->value);
    free(series->sample);
    *series = (lq_series){0};
}

void lq_clear_ensemble(lq_ensemble *ensemble)
{
    for (size_t i = 0; i < ensemble->observable_count; i++) {
        free(ensemble->observables[i].name);
        lq_clear_series(&ensemble->observables[i].series);
    }
    free(ensemble->observables);
    free(ensemble->chain_end);
    free(ensemble->config);
    free(ensemble->name);
    *ensemble = (lq_ensemble){0};
}
