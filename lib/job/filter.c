#include "job/filter.h"

#include "core/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void release(lq_filter *filter)
{
    if (filter->release)
        filter->release(filter);
    lq_gauge_field_free(&filter->field);
}

lq_error lq_settle_device(lq_command *command, const char *request, bool large, lq_device *device,
                          char **history)
{
    LQ_TRY(lq_choose_device(request, large, device));
    command->device = lq_device_name(*device);
    free(*history);
    *history = lq_command_history(command);
    return NULL;
}

static lq_error load(lq_filter *filter, const char *request, const lq_record *record)
{
    lq_links links;
    LQ_TRY(lq_record_links(record, &links));
    const lq_lattice *last = filter->field.lattice;
    lq_device device = last ? last->device : LQ_CPU;
    if (!last || !lq_same_extents(last->extents, links.extents)) {
        release(filter);
        LQ_TRY(lq_settle_device(filter->command, request,
                                lq_volume(links.extents) >= filter->gpu_volume, &device,
                                &filter->history));
    }
    return lq_gauge_field_load(&filter->field, device, filter->precision, &links);
}

static lq_error handle(lq_filter *filter, const char *request, lq_record *record)
{
    if (!lq_record_is(record, "gauge"))
        return filter->on_other ? filter->on_other(filter, record) : NULL;
    LQ_TRY(load(filter, request, record));
    LQ_TRY(filter->on_field(filter, record));
    filter->fields_before++;
    return NULL;
}

static lq_error handle_all(lq_filter *filter, lq_reader *reader, lq_record *record)
{
    const char *request = filter->command->device;
    double start = lq_seconds(), waiting = 0, bytes = 0;
    for (;;) {
        bool found;
        double asked = lq_seconds();
        LQ_TRY(lq_reader_next(reader, record, &found));
        waiting += lq_seconds() - asked;
        if (!found)
            break;
        bytes += (double)record->size;
        LQ_TRY(lq_reader_blame(reader, handle(filter, request, record)));
    }
    if (filter->fields_before == 0)
        return lq_fail(LQ_FAILURE, "the input holds no gauge field");
    double working = lq_seconds() - start - waiting;
    lq_detail("%" PRIu64 " fields: %.3f s waiting for input, %.3f s at work (%.4g MB/s)",
              filter->fields_before, waiting, working, bytes / working / 1e6);
    return NULL;
}

lq_error lq_start_device(const char *request, uint64_t gpu_volume, lq_reader *reader)
{
    lq_device unused;
    if (strncmp(request, "gpu", 3) == 0)
        return lq_choose_device(request, true, &unused);
    if (strcmp(request, "auto") == 0 && lq_reader_first_volume(reader) >= gpu_volume)
        lq_device_warm_up();
    return NULL;
}

lq_error lq_run_filter(lq_filter *filter)
{
    LQ_TRY(lq_check_device_request(filter->command->device));
    lq_reader *reader;
    LQ_TRY(lq_reader_open(filter->command->inputs, filter->command, &reader));
    lq_reader_run_ahead(reader, filter->records_ahead);
    lq_record record = {0};
    lq_error error = lq_start_device(filter->command->device, filter->gpu_volume, reader);
    error = error ? error : handle_all(filter, reader, &record);
    lq_reader_close(reader);
    lq_record_free(&record);
    release(filter);
    free(filter->history);
    return error;
}
