#include "io/unpacker.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

lq_unpacker *lq_unpacker_new(lq_source *source, const char *what)
{
    lq_unpacker *unpacker = lq_new(sizeof *unpacker);
    *unpacker = (lq_unpacker){lq_allocated(archive_read_new()), source, .what = what};
    return unpacker;
}

void lq_unpacker_free(void *state)
{
    lq_unpacker *unpacker = state;
    if (!unpacker)
        return;
    archive_read_free(unpacker->archive);
    lq_error_free(unpacker->error);
    free(unpacker);
}

static la_ssize_t feed(struct archive *archive, void *state, const void **block)
{
    (void)archive;
    lq_unpacker *unpacker = state;
    const uint8_t *bytes = NULL;
    size_t size = 0, zeros = 0;
    if (!unpacker->error)
        unpacker->error = lq_source_borrow(unpacker->source, &bytes, &size);
    if (unpacker->error)
        return ARCHIVE_FATAL;
    while (zeros < size && bytes[size - 1 - zeros] == 0)
        zeros++;
    unpacker->trailing_zeros = zeros + (zeros == size ? unpacker->trailing_zeros : 0);
    *block = bytes;
    return (la_ssize_t)size;
}

static lq_error take_failure(lq_unpacker *unpacker)
{
    lq_error error = unpacker->error;
    unpacker->error = NULL;
    const char *cause = archive_error_string(unpacker->archive);
    cause = cause ? cause : "it is cut short or damaged";
    return error ? error
                 : lq_fail(LQ_FAILURE, "cannot read the %s: %.*s", unpacker->what,
                           (int)strcspn(cause, "\n"), cause);
}

lq_error lq_unpacker_next(lq_unpacker *unpacker, struct archive_entry **entry)
{
    int status = ARCHIVE_OK;
    if (!unpacker->started)
        status = archive_read_open(unpacker->archive, unpacker, NULL, feed, NULL);
    unpacker->started = true;
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(unpacker->archive, entry);
    if (status == ARCHIVE_EOF)
        *entry = NULL;
    /* A warning here is about a name that the C locale cannot spell. */
    bool good = status == ARCHIVE_OK || status == ARCHIVE_EOF || status == ARCHIVE_WARN;
    return good && !unpacker->error ? NULL : take_failure(unpacker);
}

lq_error lq_unpacker_pull(void *state, void *bytes, size_t size, size_t *got)
{
    lq_unpacker *unpacker = state;
    la_ssize_t count = archive_read_data(unpacker->archive, bytes, size);
    *got = count < 0 ? 0 : (size_t)count;
    return count < 0 || unpacker->error ? take_failure(unpacker) : NULL;
}
