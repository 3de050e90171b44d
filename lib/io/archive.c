#include "io/archive.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/unpacker.h"

#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { TAR_BLOCK = 512, TAR_MAGIC_AT = 257 };

/* With their NUL, which the text of a NERSC header cannot hold. */
static const char POSIX_MAGIC[] = "ustar", GNU_MAGIC[] = "ustar  ";

struct lq_archive {
    lq_unpacker *unpacker;
    locale_t utf8; /* or 0, which changes nothing */
    bool is_tar;
    uint64_t members_end; /* in a tar, where the last member so far ends */
};

lq_error lq_archive_open(lq_source *source, lq_archive **opened)
{
    const uint8_t *bytes;
    size_t size;
    *opened = NULL;
    LQ_TRY(lq_source_peek(source, TAR_BLOCK, &bytes, &size));
    bool is_tar = size >= TAR_MAGIC_AT + sizeof GNU_MAGIC &&
                  (memcmp(bytes + TAR_MAGIC_AT, POSIX_MAGIC, sizeof POSIX_MAGIC) == 0 ||
                   memcmp(bytes + TAR_MAGIC_AT, GNU_MAGIC, sizeof GNU_MAGIC) == 0);
    if (!is_tar && (size < 4 || memcmp(bytes, "PK\3\4", 4) != 0))
        return NULL;
    lq_archive *archive = *opened = lq_new(sizeof *archive);
    archive->is_tar = is_tar;
    archive->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    archive->unpacker = lq_unpacker_new(source, is_tar ? "tar archive" : "zip archive");
    struct archive *reader = archive->unpacker->archive;
    if (is_tar) {
        archive_read_support_format_tar(reader);
        archive_read_set_options(reader, "read_concatenated_archives");
    } else {
        archive_read_support_format_zip_streamable(reader);
    }
    return NULL;
}

void lq_archive_free(lq_archive *archive)
{
    if (!archive)
        return;
    lq_unpacker_free(archive->unpacker);
    if (archive->utf8)
        freelocale(archive->utf8);
    free(archive);
}

/* libarchive takes a tar that was cut between two members for a whole one. */
static lq_error finish(lq_archive *archive)
{
    lq_unpacker *unpacker = archive->unpacker;
    uint64_t size = lq_source_position(unpacker->source);
    if (archive->is_tar &&
        (size < archive->members_end + TAR_BLOCK || unpacker->trailing_zeros < TAR_BLOCK))
        return lq_fail(LQ_FAILURE, "the tar archive is cut short: it has no end mark");
    return lq_source_pass_over(unpacker->source, UINT64_MAX);
}

static lq_error next_entry(lq_archive *archive, struct archive_entry **entry)
{
    lq_unpacker *unpacker = archive->unpacker;
    if (unpacker->started)
        archive->members_end = (uint64_t)archive_filter_bytes(unpacker->archive, 0);
    /* In the C locale libarchive drops a zip member's name unless it is ASCII. */
    locale_t before = uselocale(archive->utf8);
    lq_error error = lq_unpacker_next(unpacker, entry);
    uselocale(before);
    LQ_TRY(error);
    return lq_source_count_unannounced(unpacker->source, TAR_BLOCK);
}

lq_error lq_archive_next(lq_archive *archive, lq_source **member, const char **name)
{
    lq_unpacker *unpacker = archive->unpacker;
    struct archive_entry *entry;
    *member = NULL;
    do
        LQ_TRY(next_entry(archive, &entry));
    while (entry && archive_entry_filetype(entry) == AE_IFDIR && archive_entry_size(entry) == 0);
    if (!entry)
        return finish(archive);
    *name = archive_entry_pathname(entry);
    *name = *name ? *name : "";
    char *full_name = lq_format("%s(%s)", lq_source_name(unpacker->source), *name);
    lq_layer layer = {lq_unpacker_pull, NULL, unpacker};
    lq_error error = lq_source_stack(unpacker->source, full_name, layer, member);
    free(full_name);
    return error;
}
