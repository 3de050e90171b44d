#include "io/sink.h"

#include "core/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *ending;
    int (*choose)(struct archive *);
} packing;

static const packing FILTERS[] = {
    {".gz", archive_write_add_filter_gzip},   {".tgz", archive_write_add_filter_gzip},
    {".xz", archive_write_add_filter_xz},     {".zst", archive_write_add_filter_zstd},
    {".bz2", archive_write_add_filter_bzip2}, {0}};
static const packing CONTAINERS[] = {{".tar", archive_write_set_format_pax_restricted},
                                     {".tgz", archive_write_set_format_pax_restricted},
                                     {".zip", archive_write_set_format_zip},
                                     {0}};

struct lq_sink {
    lq_output *file;
    struct archive *archive; /* NULL if the bytes go straight to the file */
    bool has_members;
    lq_output inner; /* leads into the archive */
    bool only_counting;
    uint64_t count;
};

static const packing *find(const packing *packings, const char *name, size_t length)
{
    for (; packings->ending; packings++) {
        size_t size = strlen(packings->ending);
        if (length > size && memcmp(name + length - size, packings->ending, size) == 0)
            return packings;
    }
    return NULL;
}

static size_t analyse(const char *name, const packing **filter, const packing **container)
{
    size_t length = strlen(name);
    *filter = find(FILTERS, name, length);
    *container = find(CONTAINERS, name, length);
    if (*filter && !*container) {
        length -= strlen((*filter)->ending);
        *container = find(CONTAINERS, name, length);
    }
    return length - (*container ? strlen((*container)->ending) : 0);
}

size_t lq_length_unpacked(const char *name)
{
    const packing *filter, *container;
    return analyse(name, &filter, &container);
}

static lq_error check(const lq_sink *sink, int status)
{
    /* A warning is about a name that the C locale cannot spell. */
    if (status >= ARCHIVE_WARN)
        return NULL;
    errno = archive_errno(sink->archive);
    if (errno > 0)
        return lq_fail_errno("cannot write %s", sink->file->name);
    return lq_fail(LQ_FAILURE, "cannot write %s: %s", sink->file->name,
                   archive_error_string(sink->archive));
}

static ssize_t write_inner(void *state, const char *bytes, size_t size)
{
    enum { MOST = 1 << 30 }; /* libarchive counts in an int */
    lq_sink *sink = state;
    sink->count += size;
    for (size_t done = 0; done < size && !sink->only_counting;) {
        la_ssize_t count = archive_write_data(sink->archive, bytes + done,
                                              size - done < MOST ? size - done : MOST);
        if (count <= 0) {
            errno = archive_errno(sink->archive) > 0 ? archive_errno(sink->archive) : EIO;
            return 0;
        }
        done += (size_t)count;
    }
    return (ssize_t)size;
}

static lq_error begin_member(lq_sink *sink, const char *name)
{
    struct archive_entry *entry = lq_allocated(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)sink->count);
    int status = archive_write_header(sink->archive, entry);
    archive_entry_free(entry);
    return check(sink, status);
}

static lq_error start_packing(lq_sink *sink, const packing *filter, const packing *container)
{
    struct archive *archive = sink->archive = lq_allocated(archive_write_new());
    sink->has_members = container != NULL;
    sink->inner = (lq_output){
        .file = lq_allocated(fopencookie(sink, "w", (cookie_io_functions_t){.write = write_inner})),
        .name = sink->file->name};
    LQ_TRY(check(sink, filter ? filter->choose(archive) : ARCHIVE_OK));
    LQ_TRY(check(sink,
                 container ? container->choose(archive) : archive_write_set_format_raw(archive)));
    archive_write_set_filter_option(archive, "gzip", "timestamp", NULL);
    archive_write_set_bytes_per_block(archive, 0);
    LQ_TRY(check(sink, archive_write_open_FILE(archive, sink->file->file)));
    return container ? NULL : begin_member(sink, "data");
}

lq_error lq_sink_open(const char *path, lq_sink **opened)
{
    const packing *filter, *container;
    analyse(path ? path : "", &filter, &container);
    lq_sink *sink = lq_new(sizeof *sink);
    lq_error error = lq_output_open(path, LQ_BINARY, &sink->file);
    if (!error && (filter || container))
        error = start_packing(sink, filter, container);
    *opened = error ? NULL : sink;
    return error ? lq_sink_close(sink, error) : NULL;
}

bool lq_sink_is_archive(const lq_sink *sink)
{
    return sink->has_members;
}

bool lq_sink_is_file(const lq_sink *sink)
{
    return sink->file->regular;
}

static lq_error write_whole(lq_output *output, lq_piece *piece, const void *state)
{
    LQ_TRY(piece(state, output));
    return lq_output_flush(output);
}

lq_error lq_sink_write(lq_sink *sink, const char *member, lq_piece *piece, const void *state)
{
    /* A member's size comes before its bytes. Counting them first spares holding them. */
    if (sink->has_members) {
        sink->count = 0;
        sink->only_counting = true;
        LQ_TRY(write_whole(&sink->inner, piece, state));
        sink->only_counting = false;
        LQ_TRY(begin_member(sink, member));
    }
    return write_whole(sink->archive ? &sink->inner : sink->file, piece, state);
}

lq_error lq_sink_close(lq_sink *sink, lq_error error)
{
    if (!sink)
        return error;
    if (sink->archive) {
        sink->only_counting = true;
        fclose(sink->inner.file);
        if (error)
            archive_write_fail(sink->archive); /* so that it gets no end mark */
        else
            error = check(sink, archive_write_close(sink->archive));
        archive_write_free(sink->archive);
    }
    error = lq_output_close(sink->file, error);
    free(sink);
    return error;
}
