#include "job/sources.h"

#include "core/random.h"
#include "io/reader.h"
#include "io/writer.h"
#include "job/quark_keys.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const lq_source_plan *plan;
    uint64_t seed;
    char *history;
    lq_writer *writer;
    lq_record spinor;

    /* Of the gauge field whose sources are still due. */
    bool have_field;
    lq_header labels;
    lq_extents extents;
    uint64_t checksum, next_number;
} job;

static lq_error put_spinor(job *adding, lq_quark_source source, uint64_t key)
{
    lq_record *record = &adding->spinor;
    lq_spinor_view spinor;
    lq_header_copy(&record->header, &adding->labels);
    LQ_TRY(lq_record_make_spinor(record, adding->extents, adding->plan->precision));
    lq_set_source_keys(&record->header, source);
    LQ_TRY(lq_record_spinor(record, &spinor));
    LQ_TRY(lq_fill_source(source, key, spinor));
    return lq_writer_put(adding->writer, record);
}

static lq_error put_source(job *adding, lq_source_request request)
{
    lq_quark_source source = request.source;
    source.number = adding->next_number++;
    uint64_t key =
        lq_key_for("source %s %" PRIu64 " %" PRIu64 " %" PRIu64, lq_source_names[source.kind],
                   adding->seed, adding->checksum, source.number);
    for (int mu = source.kind == LQ_POINT ? 0 : LQ_TIME; request.anywhere && mu <= LQ_TIME; mu++)
        source.position[mu] = (uint32_t)(lq_uniform(key, mu) * adding->extents.length[mu]);
    for (int i = 0; i < lq_spinors_of(source.kind); i++) {
        source.spin = i % LQ_SPINS;
        source.colour = i / LQ_SPINS;
        LQ_TRY(put_spinor(adding, source, key));
    }
    return NULL;
}

static lq_error put_sources(job *adding)
{
    const lq_source_plan *plan = adding->plan;
    for (size_t i = 0; adding->have_field && i < plan->request_count; i++)
        for (uint64_t repeat = 0; repeat < plan->repeats; repeat++)
            LQ_TRY(put_source(adding, plan->requests[i]));
    return NULL;
}

static lq_error note_field(job *adding, const lq_record *record)
{
    static const char *const keys[] = {"ensemble", "chain", "config", NULL};
    lq_shape shape;
    LQ_TRY(lq_record_shape(record, &shape));
    for (size_t i = 0; i < adding->plan->request_count; i++)
        LQ_TRY(lq_check_source_place(adding->plan->requests[i].source, shape.extents, LQ_USAGE));
    lq_header_clear(&adding->labels);
    lq_header_copy_keys(&adding->labels, &record->header, keys);
    for (size_t i = 0; i < record->header.history_count; i++)
        lq_header_add_history(&adding->labels, record->header.history[i]);
    lq_header_add_history(&adding->labels, adding->history);
    adding->have_field = true;
    adding->extents = shape.extents;
    adding->next_number = 0;
    return NULL;
}

static lq_error note_spinor(job *adding, const lq_header *header)
{
    uint64_t number;
    if (!lq_header_get(header, "source.number"))
        return NULL;
    LQ_TRY(lq_header_get_unsigned(header, "source.number", &number));
    if (number >= adding->next_number)
        adding->next_number = number + 1;
    return NULL;
}

static lq_error visit(void *state, lq_record *record, const lq_place *place, bool *enough)
{
    (void)enough;
    job *adding = state;
    if (lq_record_is(record, "gauge")) {
        LQ_TRY(put_sources(adding));
        LQ_TRY(lq_place_blame(place, note_field(adding, record)));
        return lq_writer_put_summed(adding->writer, record, &adding->checksum);
    }
    if (lq_record_is(record, "spinor"))
        LQ_TRY(lq_place_blame(place, note_spinor(adding, &record->header)));
    return lq_writer_put(adding->writer, record);
}

lq_error lq_add_sources(const lq_command *command, const lq_source_plan *plan)
{
    job adding = {.plan = plan, .seed = command->seed};
    LQ_TRY(lq_writer_open(command->output, command->codec, &adding.writer));
    adding.history = lq_command_history(command);
    lq_error error = lq_for_each_record(command, LQ_READ_IN_PASSING, visit, &adding);
    if (!error)
        error = adding.have_field ? put_sources(&adding)
                                  : lq_fail(LQ_FAILURE, "the input holds no gauge field");
    free(adding.history);
    lq_header_clear(&adding.labels);
    lq_record_free(&adding.spinor);
    return lq_writer_close(adding.writer, error);
}
