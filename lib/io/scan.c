#include "io/scan.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "io/archive.h"
#include "io/foreign/labels.h"
#include "io/layer.h"
#include "io/strangers.h"
#include "io/stream/walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMED_STRANGERS = 20 };

/* A file that is being read: an input, or a member of the archive that is its parent. */
typedef struct level {
    struct level *parent;
    lq_source *source;
    char *path; /* what foreign fields are named after, or NULL */
    bool started;
    lq_archive *archive;
    lq_members members;
    lq_walk walk;
    lq_import import;
    lq_file_labels labels;
    bool recovering;    /* from damage outside a stream, with no field since */
    uint64_t records;   /* met in it so far, whole or not */
    uint64_t delivered; /* from it and its members */
    uint64_t strangers; /* the members that were not fields */
} level;

struct lq_scan {
    char **paths;
    size_t path_count, next_path;
    lq_reading reading;
    bool has_extents, ignore_checksums;
    lq_extents extents;
    lq_labeller labeller;
    lq_herald herald;
    level *top;
};

static void push(lq_scan *scan, lq_source *source, char *path)
{
    level *file = lq_new(sizeof *file);
    *file = (level){.parent = scan->top, .source = source, .path = path};
    scan->top = file;
}

static void pop(lq_scan *scan)
{
    level *file = scan->top;
    scan->top = file->parent;
    if (file->parent)
        file->parent->delivered += file->delivered;
    lq_import_clear(&file->import);
    lq_members_clear(&file->members);
    lq_archive_free(file->archive);
    lq_source_close(file->source);
    free(file->path);
    free(file);
}

static char *copy_of(const char *text)
{
    return text ? lq_format("%s", text) : NULL;
}

lq_scan *lq_scan_new(lq_source *first, const char *const *paths, const lq_command *command,
                     lq_reading reading)
{
    lq_scan *scan = lq_new(sizeof *scan);
    while (paths && paths[scan->path_count])
        scan->path_count++;
    scan->paths = lq_new(scan->path_count * sizeof(char *));
    for (size_t i = 0; paths && paths[i]; i++)
        scan->paths[i] = copy_of(paths[i]);
    scan->reading = reading;
    scan->ignore_checksums = command->ignore_checksums;
    scan->labeller.ensemble = copy_of(command->ensemble);
    scan->labeller.chain = copy_of(command->chain);
    if (command->lattice) {
        lq_error error = lq_parse_extents(command->lattice, LQ_USAGE, &scan->extents);
        scan->has_extents = !error;
        lq_error_free(error);
    }
    if (first)
        push(scan, first, NULL);
    return scan;
}

void lq_scan_set_herald(lq_scan *scan, lq_herald herald)
{
    scan->herald = herald;
}

void lq_scan_free(lq_scan *scan)
{
    while (scan->top)
        pop(scan);
    for (size_t i = 0; i < scan->path_count; i++)
        free(scan->paths[i]);
    free(scan->paths);
    lq_labeller_clear(&scan->labeller);
    free(scan);
}

static lq_error open_input(lq_scan *scan)
{
    const char *path = scan->paths[scan->next_path++];
    lq_source *source;
    LQ_TRY(lq_source_open(path, &source));
    bool nameless = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
                    strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/self/fd/", 14) == 0;
    push(scan, source, nameless ? NULL : copy_of(path));
    return NULL;
}

static lq_error open_member(lq_scan *scan)
{
    level *archive = scan->top;
    lq_source *member;
    const char *name;
    LQ_TRY(lq_archive_next(archive->archive, &member, &name));
    if (member) {
        const char *beside = archive->path ? archive->path : "";
        name += strncmp(name, "./", 2) == 0 ? 2 : 0;
        push(scan, member, lq_format("%.*s%s", (int)(basename(beside) - beside), beside, name));
        return NULL;
    }
    if (archive->strangers > NAMED_STRANGERS)
        lq_notice("%s: passed over %" PRIu64 " more members that are not fields",
                  lq_source_name(archive->source), archive->strangers - NAMED_STRANGERS);
    if (!archive->delivered && !archive->parent)
        return lq_fail(LQ_FAILURE, "the archive holds no field");
    pop(scan);
    return NULL;
}

/* What is not a field is an error in an input, but may lie beside fields in an archive or file. */
static lq_error pass_over(lq_scan *scan, lq_error reason)
{
    level *file = scan->top;
    if (!file->parent && !file->delivered)
        return reason;
    if (!file->parent || ++file->parent->strangers <= NAMED_STRANGERS)
        lq_notice("%s: passing over it: %s", lq_source_name(file->source), reason->message);
    lq_error_free(reason);
    LQ_TRY(lq_source_pass_over(file->source, UINT64_MAX));
    pop(scan);
    return NULL;
}

static lq_error read_stream(level *file, lq_record *record, lq_place *place, bool *found)
{
    place->format = "lq";
    place->record = file->records + 1;
    uint64_t index = file->walk.index;
    lq_error error = lq_walk_step(&file->walk, record, found);
    if (file->walk.index > index) /* a salvage may have leapt over some */
        file->records += file->walk.index - index;
    else if (*found)
        file->records++;
    if (*found)
        place->record = file->records;
    return error;
}

static lq_error read_foreign(lq_scan *scan, lq_importer *importer, lq_record *record,
                             lq_place *place, bool *found)
{
    level *file = scan->top;
    place->record = file->records++ ? file->records : 0;
    lq_error error = lq_import_field(&file->import, importer, record);
    if (error)
        return file->import.not_a_field ? pass_over(scan, error) : error;
    lq_label_field(&scan->labeller, &file->labels, file->path, &file->import, &record->header);
    place->record = file->records;
    place->format = file->import.format;
    *found = true;
    return NULL;
}

static lq_error start(const lq_scan *scan, level *file)
{
    static const lq_payload_use uses[] = {[LQ_READ_ALL] = LQ_DECODE_PAYLOAD,
                                          [LQ_READ_HEADERS] = LQ_SKIP_PAYLOAD,
                                          [LQ_READ_SALVAGE] = LQ_SALVAGE_PAYLOAD,
                                          [LQ_READ_VERIFYING] = LQ_VERIFY_PAYLOAD,
                                          [LQ_READ_IN_PASSING] = LQ_LEAVE_PAYLOAD};
    file->started = true;
    if (file->parent)
        LQ_TRY(lq_source_decompress(&file->source));
    file->walk =
        (lq_walk){.source = file->source, .use = uses[scan->reading], .herald = scan->herald};
    file->import = (lq_import){.source = file->source,
                               .extents = scan->has_extents ? &scan->extents : NULL,
                               .ignore_checksums = scan->ignore_checksums,
                               .headers_only = scan->reading == LQ_READ_HEADERS,
                               .salvaging = scan->reading == LQ_READ_SALVAGE,
                               .herald = scan->herald};
    bool at_frame;
    LQ_TRY(lq_walk_is_at_frame(&file->walk, &at_frame));
    return at_frame ? NULL : lq_archive_open(file->source, &file->archive);
}

static lq_error read_unknown(lq_scan *scan, lq_place *place)
{
    level *file = scan->top;
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(file->source, 1, &bytes, &size));
    uint64_t position = lq_source_position(file->source);
    if (position == 0 && file->parent)
        LQ_TRY(lq_admit_stranger(&file->parent->members, file->path, file->source));
    if (position == 0 && size == 0)
        return pass_over(scan, lq_fail(LQ_FAILURE, file->parent ? "it is empty, or a link"
                                                                : "the input is empty"));
    if (size == 0) {
        pop(scan);
        return NULL;
    }
    if (position == 0 && (file->parent || scan->reading != LQ_READ_SALVAGE))
        return pass_over(scan,
                         lq_fail(LQ_FAILURE, "this is not a field in any format that lq reads"));
    file->import.format = NULL;
    file->import.at_next_field = false;
    place->record = ++file->records;
    return lq_fail(LQ_FAILURE, "what starts at byte %" PRIu64 " is in no format that lq reads",
                   position);
}

static uint64_t position_in(const level *file)
{
    return lq_source_position(file->source) - file->import.read_ahead;
}

static lq_error warn_of(lq_error damage)
{
    lq_warning("%s", damage->message);
    lq_error_free(damage);
    return NULL;
}

static lq_error admit_field(const lq_scan *scan)
{
    const level *file = scan->top;
    const char *stranger = lq_admit_field(&file->parent->members, file->path);
    if (!stranger)
        return NULL;
    lq_error damage = lq_fail(
        LQ_FAILURE, "the member %s is named like the field %s, but is empty, a link or damaged",
        stranger, file->path);
    return scan->reading == LQ_READ_SALVAGE ? warn_of(damage) : damage;
}

static lq_error step(lq_scan *scan, lq_record *record, lq_place *place, bool *found)
{
    level *file = scan->top;
    if (!file->started)
        LQ_TRY(start(scan, file));
    if (file->archive)
        return open_member(scan);
    bool in_stream = file->walk.index > 0 || file->walk.lost;
    lq_importer *importer = NULL;
    if (!in_stream)
        LQ_TRY(lq_walk_is_at_frame(&file->walk, &in_stream));
    if (!in_stream)
        LQ_TRY(lq_find_importer(file->source, &importer));
    if (!in_stream && !importer)
        return read_unknown(scan, place);
    uint64_t start = position_in(file);
    LQ_TRY(in_stream ? read_stream(file, record, place, found)
                     : read_foreign(scan, importer, record, place, found));
    if (!*found)
        return NULL;
    file->recovering = false;
    place->stored_size = position_in(file) - start;
    return file->delivered++ == 0 && file->parent ? admit_field(scan) : NULL;
}

/* Fields that are numbered by counting keep their numbers if one before them is lost. A failure
 * right after a search, with no header understood, is taken for a false start. */
static lq_error search_on(lq_scan *scan, uint64_t step_start)
{
    level *file = scan->top;
    if (file->import.format ? file->import.shape.rows > 0 : !file->recovering)
        lq_label_lost_field(&scan->labeller, &file->labels, file->path);
    file->recovering = true;
    if (file->import.at_next_field)
        return NULL;
    if (lq_source_position(file->source) == step_start)
        LQ_TRY(lq_source_pass_over(file->source, 1));
    return lq_import_recover(&file->import);
}

/* The search goes on behind the damage, unless that is in an archive or in compressed data. */
static lq_error get_over(lq_scan *scan, const lq_place *place, uint64_t step_start, lq_error damage)
{
    level *file = scan->top;
    if (scan->reading != LQ_READ_SALVAGE || damage->system_code || file->walk.newer)
        return damage;
    warn_of(damage);
    if (place->format) {
        file->walk.lost = true;
        return NULL;
    }
    bool hopeless = file->records == 0 || lq_source_has_failed(file->source);
    lq_error beyond =
        hopeless ? lq_source_pass_over(file->source, UINT64_MAX) : search_on(scan, step_start);
    if (beyond || hopeless)
        pop(scan);
    if (beyond && beyond->system_code)
        return beyond;
    lq_error_free(beyond);
    return NULL;
}

lq_error lq_scan_next(lq_scan *scan, lq_record *record, lq_place *place, bool *found)
{
    for (*found = false; !*found && (scan->top || scan->next_path < scan->path_count);) {
        if (!scan->top)
            LQ_TRY(open_input(scan));
        lq_place_clear(place);
        lq_header_clear(&record->header);
        record->unread = NULL;
        place->file = copy_of(lq_source_name(scan->top->source));
        uint64_t step_start = lq_source_position(scan->top->source);
        lq_error error = step(scan, record, place, found);
        place->config = copy_of(lq_header_get(&record->header, "config"));
        if (error)
            LQ_TRY(get_over(scan, place, step_start, lq_place_blame(place, error)));
    }
    return NULL;
}
