#include "io/intake.h"

#include "core/memory.h"
#include "core/threads.h"
#include "io/bytes.h"
#include "io/layer.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Holds a chunk. A user's pipes share 64 MiB, so only a few threads get one. */
enum { PIPE_SIZE = 512 << 10, MOST_STASHED = 4096 };

typedef struct {
    char *bytes;
    size_t size; /* still to be copied */
    int descriptor;
    off_t offset; /* in a file, or -1 */
    bool has_pipe;
    int pipe[2];

    /* Buffered bytes. Putting them in place would make all threads wait for a new page. */
    char stash[MOST_STASHED], *stash_place;
    size_t stashed;
} claim;

struct lq_intake {
    lq_source *source;
    int threads;
    claim claims[];
};

lq_intake *lq_intake_new(lq_source *source, int threads)
{
    lq_intake *intake = lq_new(sizeof *intake + (size_t)threads * sizeof(claim));
    intake->source = source;
    intake->threads = threads;
    return intake;
}

void lq_intake_free(lq_intake *intake)
{
    for (int thread = 0; thread < intake->threads; thread++)
        for (int end = 0; end < 2 && intake->claims[thread].has_pipe; end++)
            close(intake->claims[thread].pipe[end]);
    free(intake);
}

static bool open_pipe(claim *own)
{
    if (!own->has_pipe && pipe2(own->pipe, O_CLOEXEC) == 0) {
        fcntl(own->pipe[1], F_SETPIPE_SZ, PIPE_SIZE);
        own->has_pipe = true;
    }
    own->descriptor = own->pipe[0];
    own->offset = -1;
    return own->has_pipe;
}

lq_error lq_intake_claim(lq_intake *intake, void *bytes, size_t size)
{
    lq_source *source = intake->source;
    const int thread = omp_get_thread_num();
    claim *own = &intake->claims[thread];
    size_t at_hand = intake->threads > 1 ? lq_least(size, lq_source_buffered(source)) : size;
    own->stashed = at_hand <= MOST_STASHED ? at_hand : 0;
    own->stash_place = bytes;
    LQ_TRY(lq_source_read(source, own->stashed ? own->stash : bytes, at_hand));
    size -= at_hand;
    own->bytes = (char *)bytes + at_hand;
    uint64_t remaining = lq_source_remaining(source);
    if (size > 0 && remaining != UINT64_MAX && size <= remaining) {
        own->descriptor = lq_source_descriptor(source);
        own->offset = lseek(own->descriptor, 0, SEEK_CUR);
        own->size = size;
        return lq_source_skip(source, size);
    }
    bool diverts = lq_source_is_pipe(source) && thread < LQ_MOST_MOVERS;
    while (size > 0 && diverts && open_pipe(own) &&
           (own->size = lq_source_splice(source, own->pipe[1], size)) > 0) {
        size -= own->size;
        if (size > 0)
            LQ_TRY(lq_intake_collect(intake));
    }
    return lq_source_read(source, own->bytes, size); /* which also names any failure above */
}

lq_error lq_intake_collect(lq_intake *intake)
{
    claim *own = &intake->claims[omp_get_thread_num()];
    if (own->stashed)
        memcpy(own->stash_place, own->stash, own->stashed);
    own->stashed = 0;
    while (own->size > 0) {
        ssize_t count = own->offset < 0
                            ? read(own->descriptor, own->bytes, own->size)
                            : pread(own->descriptor, own->bytes, own->size, own->offset);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count < 0 ? lq_fail_errno("cannot read") : lq_cut_short((uint64_t)own->offset);
        own->bytes += count;
        own->size -= (size_t)count;
        own->offset += own->offset < 0 ? 0 : count;
    }
    return NULL;
}
