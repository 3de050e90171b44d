#include "job/generation_plan.h"

#include "core/clash.h"
#include "core/log.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/text.h"
#include "gauge/action_text.h"
#include "io/reader.h"
#include "job/action_file.h"
#include "job/filter.h"
#include "job/generate.h"
#include "job/update_log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Records that lq-gen holds in host memory: one being filled and one being written. */
enum { RECORDS_HELD = 2 };

typedef struct {
    lq_command *command;
    lq_generation_plan *plan;
    lq_record source;   /* the field of --resume or --start FILE, or empty */
    lq_record leftover; /* the last field of a stopped run, or empty */
    uint64_t fields_done;
    lq_device device;
    lq_extents_label size;
    lq_generation run;
} setup;

static const char *source_path(const lq_generation_plan *plan)
{
    const char *start = plan->chain.start;
    if (plan->resume)
        return plan->resume;
    return strcmp(start, "hot") == 0 || strcmp(start, "cold") == 0 ? NULL : start;
}

static lq_error check_names(const lq_command *command, const lq_generation_plan *plan)
{
    const char *outputs[] = {command->output ? command->output : "-", plan->log};
    LQ_TRY(lq_refuse_clashes(outputs, 2, (const char *[]){source_path(plan), NULL}));
    LQ_TRY(lq_refuse_clashes(outputs, 2, (const char *[]){plan->chain.action_file, NULL}));
    if (command->ensemble || command->chain)
        return lq_fail(LQ_USAGE,
                       "--ensemble and --chain are for foreign fields; lq-gen names its own");
    return lq_check_device_request(command->device);
}

static lq_error read_last_field(const char *path, const lq_command *command, lq_record *last)
{
    lq_reader *reader;
    LQ_TRY(lq_reader_open((const char *const[]){path, NULL}, command, &reader));
    lq_record next = {0};
    lq_error error;
    for (bool found; !(error = lq_reader_next(reader, &next, &found)) && found;) {
        if (lq_record_is(&next, "gauge")) {
            lq_record_swap(last, &next);
        }
    }
    lq_reader_close(reader);
    lq_record_free(&next);
    if (!error && !last->payload)
        return lq_fail(LQ_FAILURE, "%s holds no gauge field", path);
    return error;
}

static lq_error check_agrees(const setup *s, const char *option, bool agrees, const char *key)
{
    if (agrees || !lq_command_given(s->command, option))
        return NULL;
    return lq_fail(LQ_USAGE, "--%s conflicts with %s, whose %s is %s", option, source_path(s->plan),
                   key, lq_header_get(&s->source.header, key));
}

static lq_error check_action_agrees(const setup *s)
{
    char *paths = lq_shapes_text(&s->plan->chain.shapes);
    bool agrees = lq_header_is(&s->source.header, "paths", paths);
    free(paths);
    LQ_TRY(check_agrees(s, "action", agrees, "action"));
    return check_agrees(s, "action-file", agrees, "action");
}

/* The other algorithm's options are refused, and left out of the history. */
static lq_error check_algorithm_options(lq_command *command, lq_algorithm algorithm)
{
    static const char *const options[][4] = {
        [LQ_HEATBATH] = {"overrelax"}, [LQ_HMC] = {"trajectory", "steps", "integrator"}};
    for (const char *const *option = options[!algorithm]; *option; option++) {
        if (lq_command_given(command, *option))
            return lq_fail(LQ_USAGE, "--%s is for --algorithm %s", *option,
                           lq_algorithm_names[!algorithm]);
        lq_command_omit(command, *option);
    }
    return NULL;
}

static lq_error settle_action(const lq_command *command, lq_chain *chain)
{
    if (!chain->action_file) {
        chain->shapes = lq_named_shapes(chain->action);
        return NULL;
    }
    if (lq_command_given(command, "action"))
        return lq_fail(LQ_USAGE, "give either --action or --action-file");
    chain->action = -1;
    return lq_read_action_file(chain->action_file, &chain->shapes);
}

static lq_error adopt_chain(setup *s)
{
    lq_chain old, *asked = &s->plan->chain;
    LQ_TRY(lq_error_at(lq_recognise_chain(&s->source, &old), "%s", s->plan->resume));
    LQ_TRY(check_agrees(s, "beta", asked->beta == old.beta, "beta"));
    LQ_TRY(check_action_agrees(s));
    LQ_TRY(check_agrees(s, "algorithm", asked->algorithm == old.algorithm, "algorithm"));
    LQ_TRY(check_algorithm_options(s->command, old.algorithm));
    LQ_TRY(check_agrees(s, "trajectory", asked->trajectory == old.trajectory, "trajectory"));
    LQ_TRY(check_agrees(s, "steps", asked->steps == old.steps, "steps"));
    LQ_TRY(check_agrees(s, "integrator", asked->integrator == old.integrator, "integrator"));
    LQ_TRY(check_agrees(s, "overrelax", asked->overrelax == old.overrelax, "overrelax"));
    LQ_TRY(check_agrees(s, "seed", asked->seed == old.seed, "seed"));
    LQ_TRY(check_agrees(s, "precision", asked->precision == old.precision, "precision"));
    LQ_TRY(check_agrees(s, "start", strcmp(asked->start, old.start) == 0, "start"));
    LQ_TRY(check_agrees(s, "thermalize", asked->thermalize == old.thermalize, "thermalize"));
    if (lq_command_given(s->command, "every"))
        old.every = asked->every;
    *asked = old;
    s->command->precision = (int)old.precision;
    LQ_TRY(lq_header_get_unsigned(&s->source.header, "config", &s->run.update));
    s->run.next_field = s->run.update + old.every;
    return NULL;
}

static lq_error begin_chain(setup *s)
{
    lq_chain *chain = &s->plan->chain;
    uint64_t thermalize, every;
    LQ_TRY(check_algorithm_options(s->command, chain->algorithm));
    lq_default_schedule(chain->extents, &thermalize, &every);
    if (!lq_command_given(s->command, "thermalize"))
        chain->thermalize = thermalize;
    if (!lq_command_given(s->command, "every"))
        chain->every = every;
    if (!lq_command_given(s->command, "seed"))
        LQ_TRY(s->leftover.payload
                   ? lq_header_get_unsigned(&s->leftover.header, "seed", &chain->seed)
                   : lq_system_seed(&chain->seed));
    lq_name_chain(chain, s->source.payload ? &s->source : NULL);
    s->run.next_field = chain->thermalize;
    return NULL;
}

static lq_error settle_chain(setup *s)
{
    lq_chain *chain = &s->plan->chain;
    const char *path = source_path(s->plan);
    chain->precision = s->command->precision;
    LQ_TRY(settle_action(s->command, chain));
    if (path) {
        lq_links links;
        LQ_TRY(read_last_field(path, s->command, &s->source));
        LQ_TRY(lq_record_links(&s->source, &links));
        LQ_TRY(
            check_agrees(s, "lattice", lq_same_extents(chain->extents, links.extents), "lattice"));
        chain->extents = links.extents;
    }
    return s->plan->resume ? adopt_chain(s) : begin_chain(s);
}

static const char *last_history(const lq_header *header)
{
    return header->history_count ? header->history[header->history_count - 1] : "";
}

/* Without the version, since a later one may finish the run. */
static const char *last_options(const lq_header *header)
{
    const char *options = strstr(last_history(header), " -");
    return options ? options : "";
}

static void write_header(setup *s)
{
    lq_header *header = &s->run.header;
    const lq_header *source = &s->source.header;
    lq_describe_chain(&s->plan->chain, header);
    lq_header_set(header, "device", "%s", lq_device_name(s->device));
    for (size_t i = 0; i < source->history_count; i++)
        lq_header_add_history(header, source->history[i]);

    s->size = lq_extents_text(s->plan->chain.extents);
    s->command->lattice = s->size.text;
    s->command->device = lq_device_name(s->device);
    char *history = lq_command_history(s->command);
    if (!s->plan->resume || strcmp(history, last_history(header)) != 0)
        lq_header_add_history(header, history);
    free(history);
}

/* Moves the run on to where a stopped one was, if that was this very run. */
static lq_error take_over(setup *s)
{
    lq_generation *run = &s->run;
    const lq_header *left = &s->leftover.header;
    uint64_t update = 0, every = run->chain.every;
    LQ_TRY(lq_header_get_unsigned(left, "config", &update));
    uint64_t due = update < run->next_field ? 0 : (update - run->next_field) / every + 1;
    if (!lq_header_is(left, "chain", lq_header_get(&run->header, "chain")) ||
        strcmp(last_options(left), last_options(&run->header)) != 0 || update < run->update ||
        due != s->fields_done)
        return lq_fail(LQ_FAILURE, "it was left by another run (%s); finish that one, or remove it",
                       last_history(left));
    if (due > run->fields_left)
        return lq_fail(LQ_FAILURE, "it already holds %" PRIu64 " fields, more than -n asks for",
                       due);
    lq_notice("going on after update %" PRIu64 ", with %" PRIu64 " fields written", update, due);
    run->update = update;
    run->next_field += due * every;
    run->fields_left -= due;
    return NULL;
}

static lq_error set_up_field(setup *s)
{
    const lq_chain *chain = &s->run.chain;
    lq_gauge_field *field = &s->run.field;
    lq_links links = {.extents = chain->extents, .precision = chain->precision, .rows = 2};
    char *purpose = lq_format("a chain of %s fields", s->size.text);
    int copies = RECORDS_HELD + (s->device == LQ_CPU);
    lq_error error =
        lq_check_memory(copies * (double)lq_links_size(&links), lq_memory_available(), purpose);
    free(purpose);
    LQ_TRY(error);

    const lq_record *first = s->leftover.payload ? &s->leftover : &s->source;
    if (first->payload) {
        LQ_TRY(lq_record_links(first, &links));
        return lq_gauge_field_load(field, s->device, chain->precision, &links);
    }
    LQ_TRY(lq_gauge_field_prepare(field, s->device, chain->extents, chain->precision));
    return strcmp(chain->start, "hot") == 0 ? lq_su3_field_set_random(&field->links, chain->key)
                                            : lq_su3_field_set_unit(&field->links);
}

static lq_error set_up(setup *s)
{
    lq_command *command = s->command;
    lq_generation *run = &s->run;
    LQ_TRY(lq_parse_extents(command->lattice ? command->lattice : "8", LQ_USAGE,
                            &s->plan->chain.extents));
    LQ_TRY(check_names(command, s->plan));
    LQ_TRY(lq_writer_open_resumable(command->output, command->codec, &s->leftover, &s->fields_done,
                                    &run->writer));
    LQ_TRY(settle_chain(s));
    run->chain = s->plan->chain;
    run->fields_left = s->plan->count;
    LQ_TRY(lq_choose_device(command->device,
                            lq_volume(run->chain.extents) >= LQ_GPU_VOLUME_FOR_SWEEPS, &s->device));
    write_header(s);
    if (s->leftover.payload)
        LQ_TRY(lq_error_at(take_over(s), "%s.part", command->output));
    lq_header_set(&run->header, "config", "%" PRIu64, run->update);
    LQ_TRY(set_up_field(s));
    const lq_record *earlier = s->leftover.payload ? &s->leftover
                               : s->plan->resume   ? &s->source
                                                   : NULL;
    LQ_TRY(lq_sampler_create(&run->chain, &run->field.links, earlier ? &earlier->header : NULL,
                             &run->header, &run->sampler));

    const char *log = s->plan->log;
    if (!log)
        return NULL;
    return lq_open_update_log(lq_output_path(log), lq_writer_is_resumable(run->writer),
                              s->leftover.payload != NULL, &run->header, &run->log);
}

lq_error lq_carry_out_generation(lq_command *command, lq_generation_plan *plan)
{
    setup s = {.command = command, .plan = plan};
    lq_error error = set_up(&s);
    lq_record_free(&s.source);
    lq_record_free(&s.leftover);
    s.run.chain.start = s.run.chain.action_file = NULL; /* they may have pointed into the source */
    error = error ? error : lq_generate(&s.run);
    plan->signal = s.run.signal;

    /* The fields get their name first: a log without them would be taken for a stopped run's. */
    error = lq_writer_close(s.run.writer, error);
    error = lq_table_close(&s.run.log, error);
    lq_sampler_free(&s.run.sampler);
    lq_gauge_field_free(&s.run.field);
    lq_header_clear(&s.run.header);
    return error;
}
