#include "ising/job/anneal.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/output.h"
#include "core/random.h"
#include "core/text.h"
#include "io/reader.h"
#include "io/writer.h"
#include "ising/job/couplings.h"
#include "ising/job/report.h"
#include "ising/job/saved.h"
#include "ising/schedule.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lq_command *command;
    lq_ising_plan *plan;
    char *history;
    lq_ising_schedule schedule;
    lq_ising_model model;
    lq_ising_population population;
    lq_ising_run run;
    lq_ising_report report;
    lq_writer *writer;
    lq_record record;       /* the population being resumed, and then saved */
    lq_header first_header; /* of those resumed */
    void *keys_seen;        /* of resumed runs and their samples: a tsearch tree */
    double flips, started;
} job;

/* Once the first sample has proved sound and has its memory. */
static lq_error open_outputs(job *work)
{
    const lq_ising_plan *plan = work->plan;
    lq_header header = {0};
    lq_header_copy(&header, &work->first_header);
    lq_header_add_history(&header, work->history);
    lq_error error = lq_ising_report_open(plan, work->command->output, &header, &work->report);
    lq_header_clear(&header);
    LQ_TRY(error);
    if (plan->save)
        LQ_TRY(lq_writer_open(lq_output_path(plan->save), work->command->codec, &work->writer));
    if (plan->couplings_out)
        LQ_TRY(lq_ising_write_couplings(lq_output_path(plan->couplings_out), work->history,
                                        &work->model));
    return NULL;
}

static lq_error begin_sample(job *work)
{
    const lq_ising_plan *plan = work->plan;
    if (!work->population.memory) {
        LQ_TRY(lq_ising_population_create(plan->shape, plan->replicas, plan->device,
                                          &work->population));
        LQ_TRY(open_outputs(work));
    }
    LQ_TRY(lq_ising_set_model(&work->population, &work->model));
    return lq_ising_report_sample(&work->report, &work->model);
}

static lq_error take_step(job *work)
{
    lq_ising_run *run = &work->run;
    lq_ising_population *population = &work->population;
    double beta = lq_ising_next_beta(&work->schedule, run->count - 1, &population->energies);
    LQ_TRY(lq_ising_fix_beta(&work->schedule, run->count, beta));
    LQ_TRY(lq_ising_begin_step(run, population, beta, work->plan->sweeps));
    LQ_TRY(lq_ising_report_rows(&work->report, run));
    LQ_TRY(lq_ising_finish_step(run, population, beta));
    work->flips += (double)work->plan->sweeps * population->state.size * work->plan->shape.sites;
    lq_progress("run %" PRIu64 ": beta %.4g of %g", work->report.runs, beta, work->schedule.end);
    return lq_ising_report_energies(&work->report, run, population);
}

static lq_error finish_run(job *work)
{
    while (lq_ising_latest(&work->run)[ISING_BETA] < work->schedule.end)
        LQ_TRY(take_step(work));
    LQ_TRY(lq_ising_report_run(&work->report, &work->run, &work->population));
    if (!work->writer)
        return NULL;
    lq_header_add_history(&work->record.header, work->history);
    LQ_TRY(lq_ising_save(work->plan, &work->model, &work->run, &work->population, &work->record));
    return lq_writer_put(work->writer, &work->record);
}

/* One seed gives independent runs for different lattices, samples and populations. */
static uint64_t run_key(const job *work, uint64_t run)
{
    return lq_key_for("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, run, work->plan->seed,
                      work->plan->replicas, lq_ising_fingerprint(&work->model));
}

static lq_error anneal_sample(job *work, uint64_t sample)
{
    const lq_ising_plan *plan = work->plan;
    free(work->model.couplings);
    work->model = (lq_ising_model){.shape = plan->shape};
    if (lq_ising_draws_couplings(plan))
        LQ_TRY(lq_ising_draw_couplings(&work->model, sample));
    if (lq_ising_reads_couplings(plan))
        LQ_TRY(lq_ising_read_couplings(plan->couplings, &work->model));
    lq_ising_name_sample(&work->model, lq_ising_draws_couplings(plan) ? &sample : NULL);
    LQ_TRY(begin_sample(work));
    for (uint64_t run = 0; run < plan->runs; run++) {
        LQ_TRY(lq_ising_start(&work->run, &work->population, run_key(work, run)));
        LQ_TRY(finish_run(work));
    }
    return NULL;
}

static lq_error settle(job *work, const lq_header *saved)
{
    lq_ising_plan *plan = work->plan;
    LQ_TRY(lq_ising_settle_plan(work->command, saved, plan));
    work->history = lq_command_history(work->command);
    work->schedule = (lq_ising_schedule){plan->step, plan->final_beta, plan->adaptive, NULL, 0};
    work->started = lq_seconds();
    return lq_ising_fix_beta(&work->schedule, 0, 0);
}

static lq_error anneal_afresh(job *work)
{
    LQ_TRY(settle(work, NULL));
    for (uint64_t sample = work->plan->first_sample;; sample++) {
        LQ_TRY(anneal_sample(work, sample));
        if (sample == work->plan->last_sample)
            return NULL;
    }
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static bool seen_before(job *work, uint64_t key)
{
    if (tfind(&key, &work->keys_seen, compare_keys))
        return true;
    lq_allocated(
        tsearch(memcpy(lq_new(sizeof key), &key, sizeof key), &work->keys_seen, compare_keys));
    return false;
}

/* By its name, since two samples of a small lattice may draw the same couplings. */
static uint64_t sample_key(const job *work)
{
    return lq_key_of(work->model.sample);
}

static lq_error restore_sample(job *work)
{
    uint64_t previous = sample_key(work);
    free(work->model.couplings);
    work->model.couplings = NULL;
    LQ_TRY(lq_ising_restore_model(work->plan, &work->record, &work->model));
    uint64_t sample = sample_key(work);
    if (work->population.memory && sample == previous)
        return NULL;
    if (seen_before(work, sample))
        return lq_fail(LQ_FAILURE, "the runs of a sample must follow one another");
    return begin_sample(work);
}

static lq_error restore(job *work)
{
    if (!work->history) {
        lq_header_copy(&work->first_header, &work->record.header);
        LQ_TRY(settle(work, &work->first_header));
    }
    const lq_ising_run *run = &work->run;
    LQ_TRY(restore_sample(work));
    LQ_TRY(lq_ising_restore_run(work->plan, &work->record, &work->run, &work->population));
    if (seen_before(work, run->key ^ sample_key(work)))
        return lq_fail(LQ_FAILURE, "this run has come before, and would count twice");
    if (lq_ising_latest(run)[ISING_BETA] > work->schedule.end)
        return lq_fail(LQ_USAGE, "it is at beta = %.15g, beyond -f %.15g",
                       lq_ising_latest(run)[ISING_BETA], work->schedule.end);
    for (uint32_t i = 0; i < run->count; i++)
        LQ_TRY(lq_ising_fix_beta(&work->schedule, i, run->rows[i].value[ISING_BETA]));
    return NULL;
}

static lq_error resume_each(job *work, lq_reader *reader)
{
    for (bool found;;) {
        LQ_TRY(lq_reader_next(reader, &work->record, &found));
        if (!found)
            break;
        if (!lq_record_is(&work->record, "population"))
            continue;
        LQ_TRY(lq_reader_blame(reader, restore(work)));
        LQ_TRY(finish_run(work));
    }
    return work->history ? NULL : lq_fail(LQ_FAILURE, "%s holds no population", work->plan->resume);
}

static lq_error resume(job *work)
{
    lq_reader *reader;
    LQ_TRY(lq_reader_open((const char *[]){work->plan->resume, NULL}, work->command, &reader));
    lq_error error = resume_each(work, reader);
    lq_reader_close(reader);
    return error;
}

lq_error lq_ising_carry_out(lq_command *command, lq_ising_plan *plan)
{
    job work = {.command = command, .plan = plan};
    lq_error error = plan->resume ? resume(&work) : anneal_afresh(&work);
    error = lq_ising_report_close(&work.report, lq_writer_close(work.writer, error));
    double seconds = lq_seconds() - work.started;
    if (!error)
        lq_detail("%.4g spin flips in %.4f s: %.1f flips/ns", work.flips, seconds,
                  1e-9 * work.flips / seconds);
    tdestroy(work.keys_seen, free);
    lq_header_clear(&work.first_header);
    lq_record_free(&work.record);
    lq_ising_run_free(&work.run);
    lq_ising_population_free(&work.population);
    free(work.model.couplings);
    free(work.schedule.betas);
    free(work.history);
    return error;
}
