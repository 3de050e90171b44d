#include "io/selection.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

lq_error lq_select_configs(lq_selection *selection, const char *range)
{
    char *least = lq_format("%s", range), *greatest = strchr(least, '-');
    if (greatest)
        *greatest++ = '\0';
    else
        greatest = least;
    selection->by_config = true;
    selection->greatest_config = UINT64_MAX;
    bool valid = (*least || *greatest) &&
                 (!*least || lq_parse_unsigned(least, &selection->least_config)) &&
                 (!*greatest || lq_parse_unsigned(greatest, &selection->greatest_config)) &&
                 selection->least_config <= selection->greatest_config;
    free(least);
    return valid ? NULL
                 : lq_fail(LQ_USAGE, "'%s' is not a range such as 200-400, 200- or 200", range);
}

static bool in_range(const lq_selection *selection, const lq_record *record)
{
    const char *text = lq_header_get(&record->header, "config");
    uint64_t config;
    return !selection->by_config ||
           (text && lq_parse_unsigned(text, &config) && config >= selection->least_config &&
            config <= selection->greatest_config);
}

lq_verdict lq_select(lq_selection *selection, const lq_record *record)
{
    if (selection->kind && !lq_record_is(record, selection->kind))
        return LQ_LEAVE;
    if (selection->in_field && lq_record_is(record, "spinor"))
        return selection->group_taken ? LQ_TAKE_INTO_GROUP : LQ_LEAVE;
    if (selection->taken == selection->first)
        return LQ_STOP;
    selection->in_field = lq_record_is(record, "gauge");
    selection->group_taken = false;
    if (!in_range(selection, record))
        return LQ_LEAVE;
    uint64_t place = selection->candidates++;
    if (place < selection->drop || (place - selection->drop) % selection->every != 0)
        return LQ_LEAVE;
    selection->group_taken = true;
    selection->taken++;
    return LQ_TAKE_AS_NEW_GROUP;
}

bool lq_selection_is_complete(const lq_selection *selection)
{
    return selection->taken == selection->first && (selection->kind || !selection->in_field);
}
