#include "job/twisting.h"

#include "core/text.h"
#include "io/reader.h"
#include "io/spinor_basis.h"
#include "io/writer.h"
#include "job/filter.h"
#include "job/quark_keys.h"
#include "job/twist_matrix.h"

#include <stdlib.h>

typedef struct {
    const lq_twisting *plan;
    lq_command *command;
    const char *device_request;
    char *history;
    lq_twister twister;
    lq_writer *writer;
    lq_record held[LQ_MAX_BATCH], result;
    int held_count;
    lq_header gauge; /* of the field in use */
    uint64_t results;
} job;

/* Moving a spinor to a GPU takes longer than applying D or the twist once on the CPU. */
static uint64_t gpu_volume(const lq_twist_operator *op)
{
    return lq_is_solving(op) ? LQ_GPU_VOLUME_FOR_SWEEPS : UINT64_MAX;
}

static lq_error prepare(job *j, lq_extents extents, const lq_links *links)
{
    const lq_twist_operator *op = &j->plan->op;
    const lq_lattice *last = j->twister.gauge.lattice;
    lq_device device = last ? last->device : LQ_CPU;
    if (!last || !lq_same_extents(last->extents, extents))
        LQ_TRY(lq_settle_device(j->command, j->device_request, lq_volume(extents) >= gpu_volume(op),
                                &device, &j->history));
    return lq_twister_prepare(&j->twister, device, extents, op->is_dirac ? links : NULL);
}

static void set_real(lq_header *header, const char *prefix, const char *name, double value)
{
    char *key = lq_format("%s.%s", prefix, name);
    lq_header_set(header, key, "%s", lq_real_text(value).text);
    free(key);
}

static void note_quark(lq_header *header, const char *prefix, const lq_twist_operator *op,
                       double mu)
{
    if (!op->is_dirac)
        return;
    set_real(header, prefix, "kappa", op->kappa);
    set_real(header, prefix, "mu", mu);
    if (op->csw != 0)
        set_real(header, prefix, "csw", op->csw);
}

/* Only D^-1 on a source as it was made gives a propagator. Any other result loses the keys that
 * would let it pass for one. */
static void note_result(const job *j, double mu, const lq_system *system, lq_header *header)
{
    const lq_twist_operator *op = &j->plan->op;
    if (!lq_is_solving(op) || op->dagger || lq_header_get(header, "solution.kappa"))
        lq_forget_origin(header);
    lq_header_remove_prefixed(header, "operator.");
    lq_header_add_history(header, j->history);
    const char *prefix = op->inverse && !op->dagger ? "solution" : "operator";
    note_quark(header, prefix, op, mu);
    if (op->is_dirac)
        lq_header_copy_keys(header, &j->gauge,
                            (const char *[]){"ensemble", "chain", "config", NULL});
    if (lq_is_solving(op) && !op->dagger)
        lq_note_links(header, &j->gauge);
    if (lq_is_solving(op)) {
        set_real(header, prefix, "residual", system->residual);
        set_real(header, prefix, "iterations", (double)system->iterations);
    }
}

static lq_error act_on(job *j, const lq_record *spinors, int count, double mu, bool are_loaded)
{
    lq_spinor_view view;
    for (int i = 0; !are_loaded && i < count; i++) {
        LQ_TRY(lq_record_spinor(&spinors[i], &view));
        LQ_TRY(lq_twister_load(&j->twister, i, view));
    }
    LQ_TRY(lq_twister_run(&j->twister, mu, count));
    for (int i = 0; i < count; i++) {
        lq_header_copy(&j->result.header, &spinors[i].header);
        LQ_TRY(lq_record_make_spinor(&j->result, j->twister.gauge.lattice->extents,
                                     j->plan->op.precision));
        LQ_TRY(lq_record_spinor(&j->result, &view));
        LQ_TRY(lq_twister_store(&j->twister, i, view));
        note_result(j, mu, &j->twister.systems[i], &j->result.header);
        LQ_TRY(lq_writer_put(j->writer, &j->result));
        j->results++;
    }
    return NULL;
}

static lq_error act_on_held(job *j)
{
    int count = j->held_count, width = j->twister.width;
    j->held_count = 0;
    for (int mass = 0; mass < j->plan->mass_count; mass++)
        for (int first = 0; first < count; first += width) {
            const char *config =
                lq_header_get(j->plan->op.is_dirac ? &j->gauge : &j->held[first].header, "config");
            lq_error error =
                act_on(j, j->held + first, count - first < width ? count - first : width,
                       j->plan->masses[mass], mass > 0 && count <= width);
            LQ_TRY(lq_error_at(error, "config %s", config));
        }
    return NULL;
}

static lq_error check_spinor(job *j, const lq_record *record)
{
    lq_spinor_view spinor;
    LQ_TRY(lq_record_spinor(record, &spinor));
    LQ_TRY(lq_check_own_basis(&record->header));
    if (!j->plan->op.is_dirac)
        return prepare(j, spinor.extents, NULL);
    const lq_lattice *lattice = j->twister.gauge.lattice;
    if (!lattice)
        return lq_fail(LQ_FAILURE, "the spinor has no gauge field before it");
    if (!lq_same_extents(lattice->extents, spinor.extents))
        return lq_fail(LQ_FAILURE, "the spinor is on %s, but its gauge field on %s",
                       lq_extents_text(spinor.extents).text,
                       lq_extents_text(lattice->extents).text);
    /* Another program's spinor has labels only from its file's name. */
    return lq_header_get(&record->header, "source")
               ? lq_check_same_field(&record->header, &j->gauge)
               : NULL;
}

/* The four spins of a source stay together, for lq-measure needs them at once. */
static lq_error hold(job *j, lq_record *spinor)
{
    if (lq_header_is(&spinor->header, "source.spin", "0") &&
        j->held_count > LQ_MAX_BATCH - LQ_SPINS)
        LQ_TRY(act_on_held(j));
    lq_record_swap(&j->held[j->held_count++], spinor);
    return j->held_count == (j->plan->op.is_dirac ? LQ_MAX_BATCH : 1) ? act_on_held(j) : NULL;
}

static lq_error load_gauge_field(job *j, const lq_record *record)
{
    lq_links links;
    LQ_TRY(lq_record_links(record, &links));
    if (j->plan->matrix)
        LQ_TRY(lq_check_twist_matrix(links.extents));
    lq_header_copy(&j->gauge, &record->header);
    return prepare(j, links.extents, &links);
}

static lq_error write_matrices(job *j, const lq_record *gauge)
{
    LQ_TRY(load_gauge_field(j, gauge));
    for (int mass = 0; mass < j->plan->mass_count; mass++) {
        lq_header *header = &j->result.header;
        lq_header_copy(header, &gauge->header);
        lq_header_remove_prefixed(header, "foreign");
        lq_header_add_history(header, j->history);
        note_quark(header, "operator", &j->plan->op, j->plan->masses[mass]);
        LQ_TRY(lq_twist_matrix(&j->twister, j->plan->masses[mass], &j->result));
        LQ_TRY(lq_writer_put(j->writer, &j->result));
        j->results++;
    }
    return NULL;
}

static lq_error handle(job *j, const lq_reader *reader, lq_record *record)
{
    bool is_gauge = lq_record_is(record, "gauge");
    if (j->plan->matrix)
        return is_gauge ? lq_reader_blame(reader, write_matrices(j, record)) : NULL;
    if (lq_record_is(record, "spinor")) {
        LQ_TRY(lq_reader_blame(reader, check_spinor(j, record)));
        return hold(j, record);
    }
    LQ_TRY(act_on_held(j));
    if (is_gauge && j->plan->op.is_dirac)
        LQ_TRY(lq_reader_blame(reader, load_gauge_field(j, record)));
    return lq_writer_put(j->writer, record);
}

static lq_error handle_all(job *j, lq_reader *reader, lq_record *record)
{
    for (;;) {
        bool found;
        LQ_TRY(lq_reader_next(reader, record, &found));
        if (!found)
            break;
        LQ_TRY(handle(j, reader, record));
    }
    LQ_TRY(act_on_held(j));
    if (j->results > 0)
        return NULL;
    return lq_fail(LQ_FAILURE, j->plan->matrix ? "the input holds no gauge field"
                                               : "the input holds no spinor; lq-source adds them");
}

static lq_error read_and_write(job *j)
{
    lq_reader *reader;
    LQ_TRY(lq_reader_open(j->command->inputs, j->command, &reader));
    if (j->plan->op.is_dirac && !j->plan->matrix) {
        lq_reader_run_ahead(reader, LQ_MAX_BATCH + 1);
        lq_writer_run_behind(j->writer, LQ_MAX_BATCH + 1);
    }
    lq_record record = {0};
    lq_error error = lq_start_device(j->device_request, gpu_volume(&j->plan->op), reader);
    error = error ? error : handle_all(j, reader, &record);
    lq_reader_close(reader);
    lq_record_free(&record);
    return error;
}

lq_error lq_run_twisting(lq_command *command, const lq_twisting *plan)
{
    job j = {plan, command, command->device, .twister.op = plan->op};
    LQ_TRY(lq_check_device_request(command->device));
    LQ_TRY(lq_writer_open(command->output, command->codec, &j.writer));
    lq_error error = read_and_write(&j);
    lq_twister_release(&j.twister);
    for (int i = 0; i < LQ_MAX_BATCH; i++)
        lq_record_free(&j.held[i]);
    lq_record_free(&j.result);
    lq_header_clear(&j.gauge);
    free(j.history);
    return lq_writer_close(j.writer, error);
}
