#include "stats/ensemble.h"

#include "core/text.h"
#include "field/extents.h"
#include "stats/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

bool lq_extents_of(const char *ensemble, double extents[4])
{
    char *text = lq_text_of_key(ensemble, "L");
    char *rest = text;
    bool found = true;
    for (int mu = 0; found && mu < LQ_DIRECTIONS; mu++) {
        uint64_t length = 0;
        found = rest && lq_parse_unsigned(strsep(&rest, "x"), &length) && length > 0;
        extents[mu] = (double)length;
    }
    found &= !rest;
    free(text);
    return found;
}

lq_error lq_period_of(const lq_ensemble *ensemble, double given, double *period)
{
    double extents[4];
    bool known = lq_extents_of(ensemble->name, extents);
    *period = known && isnan(given) ? extents[LQ_TIME] : given;
    if (isnan(*period))
        return lq_fail(LQ_USAGE, "the table gives no time extent; give --period, or --period 0 if "
                                 "nothing runs backwards in time");
    if (known && *period != 0 && *period != extents[LQ_TIME])
        return lq_fail(LQ_USAGE, "--period %g is not the time extent, %g", given, extents[LQ_TIME]);
    return NULL;
}
