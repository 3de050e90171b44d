#include "job/generate.h"

#include "core/log.h"
#include "job/snapshot.h"
#include "job/update_log.h"

#include <inttypes.h>
#include <signal.h>

/* The most work that SIGKILL can cost. */
static const double CHECKPOINT_SECONDS = 600;

static volatile sig_atomic_t stop_signal;

static void note_stop(int signal_number)
{
    stop_signal = signal_number;
}

static void catch_stop(int signal_number)
{
    struct sigaction old, new = {.sa_handler = note_stop, .sa_flags = SA_RESTART};
    if (sigaction(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(signal_number, &new, NULL);
}

static lq_error take_snapshot(const lq_generation *run, lq_record *record)
{
    lq_header_copy(&record->header, &run->header);
    return lq_error_at(lq_record_finite_links(&run->field.links, record), "update %" PRIu64,
                       run->update);
}

static lq_error write_field(lq_generation *run, lq_record *record)
{
    LQ_TRY(take_snapshot(run, record));
    run->next_field += run->chain.every;
    run->fields_left--;
    return lq_writer_put(run->writer, record);
}

static lq_error save_state(const lq_generation *run, lq_record *record)
{
    LQ_TRY(take_snapshot(run, record));
    return lq_writer_checkpoint(run->writer, record);
}

static lq_error advance(lq_generation *run)
{
    run->update++;
    LQ_TRY(lq_error_at(lq_sample(&run->sampler, &run->field.links, run->update, &run->header),
                       "update %" PRIu64, run->update));
    lq_header_set(&run->header, "config", "%" PRIu64, run->update);
    lq_progress("update %" PRIu64 ", %" PRIu64 " fields to go", run->update, run->fields_left);
    return run->log.output
               ? lq_log_update(&run->log, &run->sampler, &run->field.links, &run->header)
               : NULL;
}

static lq_error run_to_end(lq_generation *run, lq_record *record)
{
    bool resumable = lq_writer_is_resumable(run->writer);
    double saved = lq_seconds();
    while (run->fields_left > 0) {
        if (run->update == run->next_field) {
            LQ_TRY(write_field(run, record));
            saved = lq_seconds();
        } else if (stop_signal) {
            LQ_TRY(save_state(run, record));
            run->signal = stop_signal;
            return lq_fail(LQ_FAILURE,
                           "stopped by %s after update %" PRIu64
                           "; the same command goes on from there",
                           run->signal == SIGINT ? "SIGINT" : "SIGTERM", run->update);
        } else if (resumable && lq_seconds() - saved > CHECKPOINT_SECONDS) {
            LQ_TRY(save_state(run, record));
            saved = lq_seconds();
        } else {
            LQ_TRY(advance(run));
        }
    }
    return lq_check_moved(&run->sampler, run->update);
}

lq_error lq_generate(lq_generation *run)
{
    if (lq_writer_is_resumable(run->writer)) {
        catch_stop(SIGTERM);
        catch_stop(SIGINT);
    }
    uint64_t first = run->update;
    double start = lq_seconds();
    lq_record record = {0};
    lq_error error = run_to_end(run, &record);
    lq_record_free(&record);

    double seconds = lq_seconds() - start, updates = (double)(run->update - first);
    if (!error && updates > 0)
        lq_detail("%.0f updates in %.3f s: %.4g ms each", updates, seconds,
                  1e3 * seconds / updates);
    return error;
}
