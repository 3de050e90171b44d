#include "io/layer.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A small read takes in little more than it needs, so that the payload behind it is not copied. */
enum { SMALL_READ = 4096, BLOCK = 128 << 10, PIPE_SIZE = 1 << 20 };
enum { UNANNOUNCED_ALLOWANCE = 256 << 20, UNANNOUNCED_RATIO = 200 };

struct lq_source {
    char *name;
    lq_layer layer;
    uint8_t *buffer;
    size_t start, end, capacity; /* the buffer holds unconsumed bytes from start to end */
    uint64_t pulled;
    bool ended, failed;

    lq_source *file;  /* the source at the bottom of the stack */
    lq_source *owned; /* closed with this one */
    int depth;

    /* Of the source at the bottom. */
    int descriptor;
    bool owns_descriptor, is_pipe;
    uint64_t size; /* UINT64_MAX unless it is a regular file */
    uint64_t unannounced;
};

static lq_error pull_descriptor(void *state, void *bytes, size_t size, size_t *got)
{
    const lq_source *source = state;
    ssize_t count;
    do
        count = read(source->descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    *got = count < 0 ? 0 : (size_t)count;
    return count < 0 ? lq_fail_errno("cannot read") : NULL;
}

static lq_source *new_source(const char *name)
{
    lq_source *source = lq_new(sizeof *source);
    source->name = lq_format("%s", name);
    source->buffer = lq_resize(NULL, source->capacity = SMALL_READ);
    source->size = UINT64_MAX;
    return source;
}

lq_source *lq_source_of_descriptor(int descriptor, const char *name)
{
    lq_source *source = new_source(name);
    source->layer = (lq_layer){pull_descriptor, NULL, source};
    source->file = source;
    source->descriptor = descriptor;
    struct stat status = {0};
    off_t offset = lseek(descriptor, 0, SEEK_CUR);
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > offset)
        source->size = (uint64_t)(status.st_size - offset);
    source->is_pipe = S_ISFIFO(status.st_mode);
    return source;
}

lq_error lq_source_stack(lq_source *below, const char *name, lq_layer layer, lq_source **stacked)
{
    lq_source *source = new_source(name);
    source->layer = layer;
    source->file = below->file;
    source->depth = below->depth + 1;
    if (source->depth > LQ_MAX_NESTING) {
        lq_source_close(source);
        return lq_fail(LQ_FAILURE, "archives and compression are nested beyond the limit of %d",
                       LQ_MAX_NESTING);
    }
    *stacked = source;
    return NULL;
}

lq_error lq_source_decompress(lq_source **source)
{
    for (;;) {
        lq_source *below = *source;
        lq_layer layer;
        LQ_TRY(lq_decompressor(below, &layer));
        if (!layer.pull)
            return NULL;
        LQ_TRY(lq_source_stack(below, below->name, layer, source));
        (*source)->owned = below;
    }
}

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

lq_error lq_source_check_path(const char *path)
{
    struct stat status;
    if (is_standard_input(path) && isatty(STDIN_FILENO))
        return lq_fail(LQ_USAGE, "data is not read from a terminal; name a file or use a pipe");
    if (is_standard_input(path))
        return NULL;
    if (access(path, R_OK) != 0 || stat(path, &status) != 0)
        return lq_fail_errno("cannot read %s", path);
    errno = EISDIR;
    return S_ISDIR(status.st_mode) ? lq_fail_errno("cannot read %s", path) : NULL;
}

lq_error lq_source_open(const char *path, lq_source **opened)
{
    *opened = NULL;
    LQ_TRY(lq_source_check_path(path));
    bool standard = is_standard_input(path);
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return lq_fail_errno("cannot read %s", path);
    lq_source *source = lq_source_of_descriptor(descriptor, standard ? "standard input" : path);
    source->owns_descriptor = !standard;
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* cat and ssh leave a pipe small */
    lq_error error = isatty(descriptor) ? lq_fail(LQ_USAGE, "data is not read from a terminal")
                                        : lq_source_decompress(&source);
    error = lq_error_at(error, "%s", source->name);
    if (error)
        lq_source_close(source);
    else
        *opened = source;
    return error;
}

void lq_source_close(lq_source *source)
{
    while (source) {
        lq_source *owned = source->owned;
        if (source->layer.release)
            source->layer.release(source->layer.state);
        if (source->owns_descriptor)
            close(source->descriptor);
        free(source->buffer);
        free(source->name);
        free(source);
        source = owned;
    }
}

const char *lq_source_name(const lq_source *source)
{
    return source->name;
}

bool lq_source_has_failed(const lq_source *source)
{
    return source->failed;
}

size_t lq_source_buffered(const lq_source *source)
{
    return source->end - source->start;
}

uint64_t lq_source_position(const lq_source *source)
{
    return source->pulled - lq_source_buffered(source);
}

uint64_t lq_source_remaining(const lq_source *source)
{
    bool known = source->size != UINT64_MAX && source->pulled <= source->size;
    return known ? source->size - lq_source_position(source) : UINT64_MAX;
}

static lq_error pull(lq_source *source, void *bytes, size_t size, size_t *got)
{
    *got = 0;
    if (source->ended)
        return NULL;
    lq_error error = source->layer.pull(source->layer.state, bytes, size, got);
    source->pulled += *got;
    source->ended = *got == 0;
    source->failed |= error != NULL;
    return error;
}

/* Buffers `needed` bytes unless the input ends, taking up to `wanted` if they come at once. */
static lq_error fill(lq_source *source, size_t needed, size_t wanted)
{
    if (lq_source_buffered(source) >= needed || source->ended)
        return NULL;
    if (source->start + wanted > source->capacity) {
        memmove(source->buffer, source->buffer + source->start, lq_source_buffered(source));
        source->end -= source->start;
        source->start = 0;
        if (2 * wanted > source->capacity)
            source->buffer = lq_resize(source->buffer, source->capacity = 2 * wanted);
    }
    while (lq_source_buffered(source) < needed && !source->ended) {
        size_t got;
        LQ_TRY(
            pull(source, source->buffer + source->end, wanted - lq_source_buffered(source), &got));
        source->end += got;
    }
    return NULL;
}

lq_error lq_source_peek(lq_source *source, size_t size, const uint8_t **bytes, size_t *available)
{
    LQ_TRY(fill(source, size, size > SMALL_READ ? size : SMALL_READ));
    *bytes = source->buffer + source->start;
    *available = lq_least(size, lq_source_buffered(source));
    return NULL;
}

lq_error lq_cut_short(uint64_t size)
{
    return lq_fail(LQ_FAILURE, "the input is cut short: it ends after %" PRIu64 " bytes", size);
}

lq_error lq_source_peek_whole(lq_source *source, size_t size, const uint8_t **bytes)
{
    size_t available;
    LQ_TRY(lq_source_peek(source, size, bytes, &available));
    return available == size ? NULL : lq_cut_short(source->pulled);
}

lq_error lq_source_starts_with(lq_source *source, const void *magic, size_t size, bool *found)
{
    const uint8_t *bytes;
    size_t available;
    LQ_TRY(lq_source_peek(source, size, &bytes, &available));
    *found = available == size && memcmp(bytes, magic, size) == 0;
    return NULL;
}

static lq_error borrow_up_to(lq_source *source, uint64_t most, const uint8_t **bytes, size_t *size)
{
    LQ_TRY(fill(source, 1, most > SMALL_READ ? BLOCK : SMALL_READ));
    *bytes = source->buffer + source->start;
    *size = lq_least(most, lq_source_buffered(source));
    source->start += *size;
    return NULL;
}

lq_error lq_source_borrow(lq_source *source, const uint8_t **bytes, size_t *size)
{
    return borrow_up_to(source, UINT64_MAX, bytes, size);
}

static lq_error read_some(lq_source *source, void *bytes, size_t size, size_t *got)
{
    if (lq_source_buffered(source) == 0 && size >= SMALL_READ)
        return pull(source, bytes, size, got);
    const uint8_t *borrowed;
    LQ_TRY(borrow_up_to(source, size, &borrowed, got));
    memcpy(bytes, borrowed, *got);
    return NULL;
}

lq_error lq_source_read(lq_source *source, void *bytes, size_t size)
{
    for (size_t done = 0, got; done < size; done += got) {
        LQ_TRY(read_some(source, (char *)bytes + done, size - done, &got));
        if (got == 0)
            return lq_cut_short(source->pulled);
    }
    return NULL;
}

lq_error lq_source_skip(lq_source *source, uint64_t size)
{
    uint64_t remaining = lq_source_remaining(source);
    if (size > lq_source_buffered(source) && remaining != UINT64_MAX && size <= remaining) {
        uint64_t jump = size - lq_source_buffered(source);
        if (lseek(source->descriptor, (off_t)jump, SEEK_CUR) < 0)
            return lq_fail_errno("cannot read");
        source->start = source->end;
        source->pulled += jump;
        return NULL;
    }
    for (size_t got; size > 0; size -= got) {
        const uint8_t *bytes;
        LQ_TRY(borrow_up_to(source, size, &bytes, &got));
        if (got == 0)
            return lq_cut_short(source->pulled);
    }
    return NULL;
}

int lq_source_descriptor(const lq_source *source)
{
    return source->descriptor;
}

bool lq_source_is_pipe(const lq_source *source)
{
    return source->is_pipe;
}

size_t lq_source_splice(lq_source *source, int pipe, size_t size)
{
    ssize_t count = splice(source->descriptor, NULL, pipe, NULL, size, 0);
    source->pulled += count < 0 ? 0 : (size_t)count;
    return count < 0 ? 0 : (size_t)count;
}

lq_error lq_source_read_some(lq_source *source, void *bytes, size_t size, size_t *got)
{
    LQ_TRY(read_some(source, bytes, size, got));
    return lq_source_count_unannounced(source, *got);
}

lq_error lq_source_count_unannounced(lq_source *source, uint64_t size)
{
    lq_source *file = source->file;
    file->unannounced += size;
    if (file->unannounced <= UNANNOUNCED_ALLOWANCE + UNANNOUNCED_RATIO * file->pulled)
        return NULL;
    lq_error error =
        lq_fail(LQ_FAILURE,
                "this looks like a decompression bomb: it expands beyond the limit of %d MiB "
                "plus %d times its size",
                UNANNOUNCED_ALLOWANCE >> 20, UNANNOUNCED_RATIO);
    error->system_code = EFBIG; /* so that it is not taken for damage that a salvage gets over */
    return error;
}

lq_error lq_source_pass_over(lq_source *source, uint64_t size)
{
    for (size_t got = 1; size > 0 && got > 0; size -= got) {
        const uint8_t *bytes;
        LQ_TRY(borrow_up_to(source, size, &bytes, &got));
        LQ_TRY(lq_source_count_unannounced(source, got));
    }
    return NULL;
}
