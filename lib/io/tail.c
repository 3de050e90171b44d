#include "io/tail.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/layer.h"
#include "io/stream/decode.h"
#include "io/stream/encode.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct lq_tail {
    lq_output scratch;
    char *name;
    uint64_t wanted, groups;
    size_t capacity;
    off_t *starts; /* of the last groups, in a ring */
};

lq_error lq_tail_new(uint64_t groups, lq_tail **made)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : P_tmpdir;
    char *path = lq_format("%s/lq-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    lq_error error =
        descriptor < 0 ? lq_fail_errno("cannot write a scratch file in %s", folder) : NULL;
    *made = NULL;
    if (!error) {
        unlink(path);
        lq_tail *tail = *made = lq_new(sizeof *tail);
        tail->wanted = groups;
        tail->scratch.file = lq_allocated(fdopen(descriptor, "w+"));
        tail->scratch.name = tail->name = lq_format("a scratch file in %s", folder);
    }
    free(path);
    return error;
}

void lq_tail_free(lq_tail *tail)
{
    if (!tail)
        return;
    fclose(tail->scratch.file);
    free(tail->starts);
    free(tail->name);
    free(tail);
}

static off_t oldest_start(const lq_tail *tail)
{
    return tail->groups > tail->wanted ? tail->starts[tail->groups % tail->wanted] : 0;
}

lq_error lq_tail_put(lq_tail *tail, const lq_record *record, bool starts_group)
{
    if (starts_group) {
        uint64_t place = tail->groups++ % tail->wanted;
        tail->starts = lq_reach(tail->starts, &tail->capacity, place, sizeof(off_t));
        tail->starts[place] = ftello(tail->scratch.file);
        /* Gives back the room of what has dropped out, where the file system can. */
        fallocate(fileno(tail->scratch.file), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                  oldest_start(tail));
    }
    return lq_write_record(&tail->scratch, record, LQ_FRAME_RECORD, 0, false);
}

static lq_error replay_one(lq_source *source, lq_record *record, lq_writer *writer)
{
    LQ_TRY(lq_read_record(source, LQ_DECODE_PAYLOAD, &(lq_frame){0}, record));
    return lq_writer_put(writer, record);
}

lq_error lq_tail_replay(lq_tail *tail, lq_writer *writer)
{
    int descriptor = fileno(tail->scratch.file);
    uint64_t size = (uint64_t)(ftello(tail->scratch.file) - oldest_start(tail));
    if (lseek(descriptor, oldest_start(tail), SEEK_SET) < 0)
        return lq_fail_errno("cannot read %s", tail->name);
    lq_source *source = lq_source_of_descriptor(descriptor, tail->name);
    lq_record record = {0};
    lq_error error = NULL;
    while (!error && lq_source_position(source) < size)
        error = replay_one(source, &record, writer);
    lq_record_free(&record);
    lq_source_close(source);
    return error;
}
