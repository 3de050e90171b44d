#include "io/unpacker.h"

#include "core/memory.h"
#include "io/bytes.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* gzip goes to zlib itself, because libarchive does not check its CRC. */
typedef struct {
    z_stream zlib;
    lq_source *source;
    bool between_members;
} gunzip;

static lq_error feed_gunzip(gunzip *state)
{
    size_t size;
    LQ_TRY(lq_source_borrow(state->source, &state->zlib.next_in, &size));
    state->zlib.avail_in = (unsigned)size;
    return NULL;
}

static lq_error pull_gunzip(void *opaque, void *bytes, size_t size, size_t *got)
{
    gunzip *state = opaque;
    z_stream *zlib = &state->zlib;
    for (*got = 0; *got == 0;) {
        if (zlib->avail_in == 0)
            LQ_TRY(feed_gunzip(state));
        if (state->between_members && zlib->avail_in == 0)
            return NULL;
        if (state->between_members && *zlib->next_in == 0) { /* padding, as on a tape */
            zlib->next_in++;
            zlib->avail_in--;
            LQ_TRY(lq_source_count_unannounced(state->source, 1));
            continue;
        }
        zlib->next_out = bytes;
        zlib->avail_out = (unsigned)lq_least(size, 1 << 30);
        int status = inflate(zlib, Z_NO_FLUSH);
        *got = (size_t)(zlib->next_out - (uint8_t *)bytes);
        state->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status == Z_BUF_ERROR)
            return lq_fail(LQ_FAILURE, "the gzip data is cut short");
        else if (status != Z_OK)
            return lq_fail(LQ_FAILURE, "the gzip data is damaged: %s",
                           zlib->msg ? zlib->msg : zError(status));
    }
    return NULL;
}

static void release_gunzip(void *opaque)
{
    gunzip *state = opaque;
    inflateEnd(&state->zlib);
    free(state);
}

static lq_layer gunzip_layer(lq_source *below)
{
    enum { GZIP_WRAPPER = 16 };
    gunzip *state = lq_new(sizeof *state);
    state->source = below;
    lq_allocated(inflateInit2(&state->zlib, MAX_WBITS + GZIP_WRAPPER) == Z_OK ? state : NULL);
    return (lq_layer){pull_gunzip, release_gunzip, state};
}

static lq_error filter_layer(lq_source *below, const char *what, int (*support)(struct archive *),
                             lq_layer *layer)
{
    lq_unpacker *unpacker = lq_unpacker_new(below, what);
    support(unpacker->archive);
    archive_read_support_format_raw(unpacker->archive);
    archive_read_support_format_empty(unpacker->archive);
    struct archive_entry *entry;
    lq_error error = lq_unpacker_next(unpacker, &entry);
    if (!error && archive_filter_count(unpacker->archive) < 2)
        error = lq_fail(LQ_FAILURE, "the %s is cut short or damaged", what);
    else if (!error && !entry)
        error = lq_fail(LQ_FAILURE, "the %s is empty or cut short", what);
    if (error)
        lq_unpacker_free(unpacker);
    else
        *layer = (lq_layer){lq_unpacker_pull, lq_unpacker_free, unpacker};
    return error;
}

lq_error lq_decompressor(lq_source *below, lq_layer *layer)
{
    uint8_t start[10] = {0};
    const uint8_t *bytes;
    size_t size;
    *layer = (lq_layer){0};
    LQ_TRY(lq_source_peek(below, sizeof start, &bytes, &size));
    memcpy(start, bytes, size);
    if (memcmp(start, "\x1f\x8b\x08", 3) == 0)
        *layer = gunzip_layer(below);
    else if (memcmp(start, "\3757zXZ", 5) == 0)
        return filter_layer(below, "xz data", archive_read_support_filter_xz, layer);
    else if (memcmp(start, "\x28\xb5\x2f\xfd", 4) == 0 || memcmp(start, "P*M\x18", 4) == 0)
        return filter_layer(below, "zstd data", archive_read_support_filter_zstd, layer);
    else if (memcmp(start, "BZh", 3) == 0 && memcmp(start + 4, "1AY&SY", 6) == 0)
        return filter_layer(below, "bzip2 data", archive_read_support_filter_bzip2, layer);
    return NULL;
}
