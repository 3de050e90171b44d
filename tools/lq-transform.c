#include "core/clash.h"
#include "core/random.h"
#include "gauge/transform.h"
#include "io/reader.h"
#include "io/writer.h"
#include "job/filter.h"
#include "job/snapshot.h"
#include "job/transformation.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *path;
    bool random;
    lq_writer *writer;
    lq_reader *stored;
    lq_record applied, next, field; /* `next` has been read ahead, if `more` */
    bool more;
    uint64_t written; /* for the latest field */
    lq_su3_field g;
} job;

static lq_error apply(lq_filter *filter, const lq_record *source, uint64_t checksum)
{
    job *transforming = filter->job;
    lq_su3_field *links = &filter->field.links;
    lq_record *field = &transforming->field;
    int sector[LQ_DIRECTIONS];
    lq_links view;
    LQ_TRY(lq_record_links(source, &view));
    if (transforming->written++ > 0)
        LQ_TRY(lq_su3_field_load(links, &view, true));
    LQ_TRY(lq_load_transformation(&transforming->applied, &transforming->g, sector));
    LQ_TRY(lq_flip_centre(links, sector));
    LQ_TRY(lq_transform_links(links, &transforming->g));

    lq_header_copy(&field->header, &source->header);
    lq_take_gauge_from(&transforming->applied, checksum, &field->header);
    lq_header_add_history(&field->header, filter->history);
    LQ_TRY(lq_record_store_links(links, filter->command->precision, field));
    return lq_writer_put(transforming->writer, field);
}

static lq_error apply_random(lq_filter *filter, const lq_record *source, uint64_t checksum)
{
    job *transforming = filter->job;
    uint64_t key = lq_key_for("lq-transform %" PRIu64 " %" PRIu64, filter->command->seed, checksum);
    lq_header header = {0};
    lq_header_set(&header, "lattice", "%s", lq_extents_text(filter->field.lattice->extents).text);
    lq_header_set(&header, "gauge", "random");
    lq_describe_transformation((int[LQ_DIRECTIONS]){0}, (lq_original){source, checksum}, &header,
                               &transforming->applied.header);
    lq_header_clear(&header);
    LQ_TRY(lq_su3_field_set_random(&transforming->g, key));
    LQ_TRY(lq_store_transformation(&transforming->g, &transforming->applied));
    return apply(filter, source, checksum);
}

static lq_error apply_stored(lq_filter *filter, const lq_record *source, uint64_t checksum)
{
    job *transforming = filter->job;
    while (transforming->more && !lq_is_transformation_for(&transforming->next, &source->header))
        LQ_TRY(lq_reader_next(transforming->stored, &transforming->next, &transforming->more));
    if (!transforming->more)
        return lq_fail(LQ_FAILURE,
                       "%s has no transformation for this chain, configuration and copy, or not in "
                       "the order of the fields",
                       transforming->path);
    while (transforming->more && lq_is_transformation_for(&transforming->next, &source->header)) {
        lq_record_swap(&transforming->applied, &transforming->next);
        LQ_TRY(apply(filter, source, checksum));
        LQ_TRY(lq_reader_next(transforming->stored, &transforming->next, &transforming->more));
    }
    return NULL;
}

static lq_error transform_field(lq_filter *filter, lq_record *record)
{
    job *transforming = filter->job;
    transforming->written = 0;
    if (!transforming->g.data)
        LQ_TRY(lq_su3_field_create(filter->field.lattice, LQ_DOUBLE, 1, &transforming->g));
    return (transforming->random ? apply_random : apply_stored)(filter, record,
                                                                lq_record_checksum(record));
}

static lq_error pass_on(lq_filter *filter, lq_record *record)
{
    job *transforming = filter->job;
    LQ_TRY(lq_transform_follower(&transforming->applied, transforming->written, filter->history,
                                 record));
    return lq_writer_put(transforming->writer, record);
}

static void release(lq_filter *filter)
{
    lq_su3_field_free(&((job *)filter->job)->g);
}

static lq_error run(lq_command *command, void *argument)
{
    job *transforming = argument;
    const char *paths[] = {transforming->path, NULL};
    if (transforming->random == (transforming->path != NULL))
        return lq_fail(LQ_USAGE, "give either --by FILE or --random");
    for (const char *const *input = command->inputs; transforming->path && *input; input++)
        if (strcmp(transforming->path, "-") == 0 && strcmp(*input, "-") == 0)
            return lq_fail(LQ_USAGE, "--by and the fields cannot both come from standard input");
    LQ_TRY(lq_refuse_overwriting(command->output, transforming->path));
    LQ_TRY(lq_writer_open(command->output, command->codec, &transforming->writer));
    transforming->more = true;
    lq_filter filter = {command, LQ_GPU_VOLUME_FOR_A_PASS, LQ_DOUBLE, transform_field, pass_on,
                        release, .job = transforming};
    lq_error error =
        transforming->path ? lq_reader_open(paths, command, &transforming->stored) : NULL;
    error = error ? error : lq_run_filter(&filter);
    lq_reader_close(transforming->stored);
    lq_record_free(&transforming->applied);
    lq_record_free(&transforming->next);
    lq_record_free(&transforming->field);
    return lq_writer_close(transforming->writer, error);
}

int main(int argc, char **argv)
{
    job transforming = {0};
    lq_command command = {
        .name = "lq-transform",
        .summary = "Apply a stored or a random gauge transformation to each field.",
        .operands = "[FILE]...",
        .example = "lq-gaugefix run.lq --transform-out g.lq > /dev/null; lq-transform --by g.lq "
                   "run.lq | lq-measure",
        .uses = LQ_USES_DEVICE | LQ_USES_PRECISION | LQ_USES_SEED | LQ_USES_CODEC | LQ_USES_FIELDS,
    };
    command.options = (lq_option[]){
        {"by", 0, "FILE", "the transformations of lq-gaugefix --transform-out",
         .text = &transforming.path},
        {"random", 0, NULL, "draw one from the Haar measure", .flag = &transforming.random},
        {0},
    };
    return lq_command_main(&command, argc, argv, run, &transforming);
}
