#include "io/foreign/import.h"

#include "core/conveyor.h"
#include "core/log.h"
#include "core/memory.h"
#include "core/threads.h"
#include "io/foreign/formats.h"
#include "io/foreign/lime_reading.h"
#include "io/intake.h"
#include "io/search.h"
#include "io/stream/decode.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { RECOGNITION_SIZE = 128, MAX_TRAILING_BLANKS = 16 };

/* With more faults than this there is no use in reading on to the checksum. */
enum { HOPELESS = 1 << 16 };

static lq_importer *importer_for(const uint8_t *bytes, size_t size)
{
    return lq_is_lime(bytes, size)      ? lq_import_lime
           : lq_is_nersc(bytes, size)   ? lq_import_nersc
           : lq_is_milc(bytes, size)    ? lq_import_milc
           : lq_is_numpy(bytes, size)   ? lq_import_numpy
           : lq_is_openqcd(bytes, size) ? lq_import_openqcd
                                        : NULL;
}

lq_error lq_find_importer(lq_source *source, lq_importer **importer)
{
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(source, RECOGNITION_SIZE, &bytes, &size));
    *importer = importer_for(bytes, size);
    return NULL;
}

static bool may_start_field(void *lime, const uint8_t *bytes)
{
    const size_t size = RECOGNITION_SIZE;
    if (lq_lime_search_ends_at(lime, bytes))
        return true;
    if (lq_load(bytes, 4, LQ_LITTLE_ENDIAN) == 0)
        return false;
    lq_importer *importer = importer_for(bytes, size);
    return importer ? importer != lq_import_lime
                    : bytes[0] == (uint8_t)LQ_STREAM_MAGIC[0] && lq_starts_as_frame(bytes, size);
}

lq_error lq_import_recover(lq_import *import)
{
    if (!import->lime)
        import->lime = lq_new(sizeof *import->lime);
    lq_lime_begin_search(import->lime, import->format != NULL);
    return lq_search_source(import->source, LQ_LIME_HEAD_SIZE, may_start_field, import->lime);
}

lq_error lq_import_field(lq_import *import, lq_importer *importer, lq_record *record)
{
    import->number = import->lq_number = import->read_ahead = 0;
    import->at_next_field = import->not_a_field = import->at_damage = false;
    import->format = NULL;
    import->findings = (lq_findings){0};
    LQ_TRY(importer(import, record));
    if (import->headers_only)
        return NULL;
    lq_boundary boundary;
    LQ_TRY(lq_judge(&import->findings, import->shape, &boundary));
    if (boundary == LQ_OPEN)
        lq_header_set(&record->header, "boundary", "open");
    if (boundary == LQ_ANTIPERIODIC) {
        lq_flip_boundary(import->shape, record->payload);
        lq_header_set(&record->header, "foreign.boundary_sign", "removed");
        lq_notice("%s: taking the antiperiodic sign out of the t links of the last time slice",
                  lq_source_name(import->source));
    }
    return NULL;
}

void lq_import_clear(lq_import *import)
{
    lq_lime_reading_free(import->lime);
    import->lime = NULL;
}

static lq_error refuse_short(lq_shape shape, uint64_t size)
{
    return lq_fail(LQ_FAILURE,
                   "the file is cut short, or its length does not fit its header: a %s %s needs "
                   "%zu bytes, and %" PRIu64 " follow",
                   lq_extents_text(shape.extents).text, shape.rows ? "SU(3) field" : "spinor",
                   lq_field_size(shape), size);
}

lq_error lq_import_begin(lq_import *import, const char *format, lq_shape shape, lq_byte_order order,
                         lq_record *record)
{
    if (import->extents && !lq_same_extents(*import->extents, shape.extents))
        return lq_fail(LQ_FAILURE, "the file's lattice is %s, but -L gives %s",
                       lq_extents_text(shape.extents).text, lq_extents_text(*import->extents).text);
    if (lq_source_remaining(import->source) < lq_field_size(shape))
        return refuse_short(shape, lq_source_remaining(import->source));
    lq_announce(import->herald, shape.extents);
    import->format = format;
    import->shape = shape;
    import->order = order;
    lq_record_set_shape(record, shape);
    lq_header_set(&record->header, "foreign", "%s", format);
    lq_header_set(&record->header, "foreign.byte_order", "%s", lq_byte_order_names[order]);
    record->size = 0;
    return import->headers_only ? NULL : lq_record_resize(record, lq_field_size(shape));
}

/* Where skipping means reading, a header must not be enough to keep a tool busy for hours. */
static lq_error skip_sites(lq_import *import)
{
    const uint8_t *bytes;
    size_t size;
    LQ_TRY(lq_source_peek(import->source, RECOGNITION_SIZE, &bytes, &size));
    uint64_t field_size = lq_field_size(import->shape);
    if (import->shape.rows && lq_source_remaining(import->source) == UINT64_MAX &&
        !lq_starts_with_link(bytes, size, import->shape.precision, import->order))
        LQ_TRY(lq_source_count_unannounced(import->source, field_size));
    return lq_source_skip(import->source, field_size);
}

typedef struct {
    lq_import *import;
    const lq_record *record;
    lq_checksum *sum;
    int threads;
    lq_intake *intake;
    size_t offset;
} site_reading;

typedef struct {
    size_t offset, size;
    uint8_t *sites;
    lq_checksum sum;
    lq_findings findings;
} block;

static lq_error claim_block(void *state, void *item, bool *is_last)
{
    site_reading *all = state;
    size_t left = all->record->size - all->offset;
    size_t size = lq_least(LQ_BLOCK_SITES * lq_site_size(all->import->shape), left);
    block *own = item;
    *own = (block){all->offset, size, (uint8_t *)all->record->payload + all->offset,
                   .sum.kind = all->sum->kind};
    all->offset += size;
    *is_last = size == left;
    return lq_intake_claim(all->intake, own->sites, size);
}

static lq_error check_block(void *state, void *item)
{
    const site_reading *all = state;
    block *own = item;
    const lq_shape shape = all->import->shape;
    lq_fault_ahead(own->sites, own->size, (char *)all->record->payload + all->record->size,
                   all->threads);
    LQ_TRY(lq_intake_collect(all->intake));
    if (own->sum.kind == LQ_SCIDAC_CHECKSUM)
        lq_checksum_add(&own->sum, shape, own->sites, own->offset, own->size);
    if (all->import->order == LQ_BIG_ENDIAN)
        lq_swap_bytes(own->sites, own->size, lq_real_size(shape.precision));
    if (own->sum.kind != LQ_SCIDAC_CHECKSUM)
        lq_checksum_add(&own->sum, shape, own->sites, own->offset, own->size);
    own->findings = lq_inspect(shape, own->sites, own->offset, own->size);
    return NULL;
}

static lq_error count_block(void *state, void *item)
{
    const site_reading *all = state;
    const block *own = item;
    lq_findings *findings = &all->import->findings;
    lq_add_findings(findings, &own->findings);
    lq_checksum_join(all->sum, own->sum);
    return findings->faulty > HOPELESS ? lq_refuse_faults(findings, all->import->shape) : NULL;
}

lq_error lq_import_sites(lq_import *import, lq_record *record, lq_checksum *sum)
{
    static const lq_stages stages = {sizeof(block), claim_block, check_block, count_block, NULL};
    if (import->headers_only)
        return skip_sites(import);
    const int threads = lq_movers_for(record->size);
    site_reading all = {import, record, sum, threads, lq_intake_new(import->source, threads), 0};
    lq_error error = lq_convey(&stages, &all, threads);
    lq_intake_free(all.intake);
    return error;
}

lq_error lq_import_end(lq_import *import)
{
    for (int blanks = 0;; blanks++) {
        lq_importer *next;
        const uint8_t *bytes;
        size_t size;
        LQ_TRY(lq_find_importer(import->source, &next));
        LQ_TRY(lq_source_peek(import->source, LQ_MAGIC_SIZE, &bytes, &size));
        import->more_follows = size > 0;
        if (size == 0 || next || lq_starts_as_frame(bytes, size))
            return NULL;
        bool stray = !isspace(bytes[0]) || blanks == MAX_TRAILING_BLANKS;
        import->at_damage = stray;
        if (stray && import->salvaging)
            return NULL;
        if (stray)
            return lq_fail(LQ_FAILURE,
                           "the file's length does not fit its header: more follows the %zu bytes "
                           "of a %s field with three colours",
                           lq_field_size(import->shape),
                           lq_extents_text(import->shape.extents).text);
        LQ_TRY(lq_source_skip(import->source, 1));
    }
}

static lq_error mismatch(const lq_import *import, lq_error error)
{
    if (!import->ignore_checksums)
        return error;
    lq_warning("%s: %s", lq_source_name(import->source), error->message);
    lq_error_free(error);
    return NULL;
}

lq_error lq_import_check_sum(const lq_import *import, lq_checksum stated, lq_checksum found)
{
    if (import->headers_only || (stated.a == found.a && stated.b == found.b))
        return NULL;
    if (found.kind == LQ_NERSC_CHECKSUM)
        return mismatch(import,
                        lq_fail(LQ_FAILURE,
                                "checksum mismatch: the file states %08x, its data gives %08x",
                                stated.a, found.a));
    return mismatch(import, lq_fail(LQ_FAILURE,
                                    "checksum mismatch: the file states %08x %08x, its data gives "
                                    "%08x %08x",
                                    stated.a, stated.b, found.a, found.b));
}

lq_error lq_import_check_value(const lq_import *import, const char *name, double stated,
                               double found, double tolerance)
{
    /* A faulty link is the cause, and is named as such. */
    if (import->findings.faulty || fabs(stated - found) <= tolerance)
        return NULL;
    return mismatch(import,
                    lq_fail(LQ_FAILURE, "%s mismatch: the file states %.15g, its links give %.15g",
                            name, stated, found));
}
