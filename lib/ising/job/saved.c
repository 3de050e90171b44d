#include "ising/job/saved.h"

#include "core/text.h"
#include "ising/schedule.h"
#include "ising/words.h"

#include <inttypes.h>
#include <string.h>

/* The payload's contents, and where each part starts. The rows come first. */
typedef struct {
    uint32_t rows, size;
    size_t visits, replicas, couplings, end;
} layout;

static layout lay_out(ising_shape shape, uint32_t rows, uint32_t size, bool has_couplings)
{
    layout parts = {rows, size, .visits = rows * sizeof(lq_ising_row)};
    parts.replicas = parts.visits + lq_ising_levels(shape) * sizeof(uint64_t);
    parts.couplings = parts.replicas + lq_ising_replica_words(shape, size) * sizeof(uint32_t);
    parts.end = parts.couplings + (has_couplings ? lq_ising_bonds(shape) : 0);
    return parts;
}

lq_error lq_ising_save(const lq_ising_plan *plan, const lq_ising_model *model,
                       const lq_ising_run *run, const lq_ising_population *population,
                       lq_record *record)
{
    layout parts = lay_out(model->shape, run->count, population->state.size, model->couplings);
    lq_header *header = &record->header;
    lq_header_set(header, "kind", "population");
    lq_ising_describe_plan(plan, header);
    if (model->couplings)
        lq_header_set(header, "sample", "%s", model->sample);
    lq_header_set(header, "key", "%" PRIu64, run->key);
    lq_header_set(header, "beta", "%s", lq_real_text(lq_ising_latest(run)[ISING_BETA]).text);
    lq_header_set(header, "temperatures", "%u", parts.rows);
    lq_header_set(header, "population", "%u", parts.size);

    LQ_TRY(lq_record_resize(record, parts.end));
    char *payload = record->payload;
    memcpy(payload, run->rows, parts.visits);
    memcpy(payload + parts.visits, run->visits, parts.replicas - parts.visits);
    if (model->couplings)
        memcpy(payload + parts.couplings, model->couplings, parts.end - parts.couplings);
    return lq_ising_get_replicas(population, (uint32_t *)(payload + parts.replicas));
}

static lq_error get_within(const lq_header *header, const char *key, uint64_t least, uint64_t most,
                           uint64_t *value)
{
    LQ_TRY(lq_header_get_unsigned(header, key, value));
    if (*value >= least && *value <= most)
        return NULL;
    if (least == most)
        return lq_fail(LQ_FAILURE, "it has %s=%" PRIu64 ", but the first population has %" PRIu64,
                       key, *value, least);
    return lq_fail(LQ_FAILURE, "the header's %s=%" PRIu64 " is out of range", key, *value);
}

static lq_error read_layout(const lq_ising_plan *plan, const lq_record *record, layout *parts)
{
    const lq_header *header = &record->header;
    uint64_t same, rows, size;
    LQ_TRY(get_within(header, "length", plan->length, plan->length, &same));
    LQ_TRY(get_within(header, "dimensions", plan->dimensions, plan->dimensions, &same));
    LQ_TRY(get_within(header, "replicas", plan->replicas, plan->replicas, &same));
    LQ_TRY(get_within(header, "temperatures", 1, LQ_ISING_MAX_STEPS + 1, &rows));
    LQ_TRY(get_within(header, "population", 1, UINT32_MAX, &size));
    *parts = lay_out(plan->shape, rows, size, lq_header_get(header, "sample"));
    if (record->size != parts->end)
        return lq_fail(LQ_FAILURE, "the payload does not have the size that the header implies");
    return NULL;
}

lq_error lq_ising_restore_model(const lq_ising_plan *plan, const lq_record *record,
                                lq_ising_model *model)
{
    layout parts;
    uint64_t number;
    LQ_TRY(read_layout(plan, record, &parts));
    *model = (lq_ising_model){.shape = plan->shape};
    bool ferro = parts.end == parts.couplings;
    if (ferro != (strcmp(plan->couplings, "ferro") == 0))
        return lq_fail(LQ_FAILURE, "a ferromagnet and a spin glass cannot be joined");
    if (ferro)
        return NULL;
    LQ_TRY(lq_ising_allocate_couplings(model));
    memcpy(model->couplings, (char *)record->payload + parts.couplings,
           parts.end - parts.couplings);
    for (uint32_t bond = 0; bond < lq_ising_bonds(model->shape); bond++)
        if (model->couplings[bond] != 1 && model->couplings[bond] != -1)
            return lq_fail(LQ_FAILURE, "coupling %u is neither 1 nor -1", bond);
    bool numbered = lq_parse_unsigned(lq_header_get(&record->header, "sample"), &number);
    lq_ising_name_sample(model, numbered ? &number : NULL);
    return NULL;
}

lq_error lq_ising_restore_run(const lq_ising_plan *plan, const lq_record *record, lq_ising_run *run,
                              lq_ising_population *population)
{
    layout parts;
    const char *payload = record->payload;
    LQ_TRY(read_layout(plan, record, &parts));
    LQ_TRY(lq_ising_run_reset(run, plan->shape, parts.rows));
    LQ_TRY(lq_header_get_unsigned(&record->header, "key", &run->key));
    memcpy(run->rows, payload, parts.visits);
    memcpy(run->visits, payload + parts.visits, parts.replicas - parts.visits);
    run->count = parts.rows;
    for (uint32_t i = 0; i < run->count; i++) {
        double beta = run->rows[i].value[ISING_BETA];
        if (!(i ? beta > run->rows[i - 1].value[ISING_BETA] : beta == 0))
            return lq_fail(LQ_FAILURE, "its values of beta do not ascend from 0");
    }
    LQ_TRY(lq_ising_set_replicas(population, parts.size,
                                 (const uint32_t *)(payload + parts.replicas)));
    return lq_ising_measure(population);
}
