#include "table/lines.h"

#include "core/memory.h"
#include "io/source.h"
#include "table/search.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 17, MOST_AHEAD_MB = 512 };

typedef struct {
    uint32_t start, length;
} extent;

struct lq_lines {
    lq_source *source;
    lq_error error;
    bool ended, unterminated, after_return;
    iconv_t from_utf16; /* or NULL */
    char *undecoded;
    size_t undecoded_size;
    char *buffer;
    char *text; /* whole lines up to `indexed`, then the start of one up to `size` */
    size_t indexed, size, capacity;
    extent *extents; /* of the lines at hand, from `first` to `count` */
    size_t first, count, room;
    uint64_t dropped;
};

static lq_error look_for_utf16(lq_lines *lines)
{
    const uint8_t *mark;
    size_t size;
    LQ_TRY(lq_source_peek(lines->source, 2, &mark, &size));
    if (size < 2 || (memcmp(mark, "\xff\xfe", 2) != 0 && memcmp(mark, "\xfe\xff", 2) != 0))
        return NULL;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder == -1)
        return lq_fail_errno("cannot decode UTF-16");
    lines->from_utf16 = decoder;
    lines->undecoded = lq_new(2 * BLOCK);
    return NULL;
}

lq_error lq_lines_open(const char *path, lq_lines **lines)
{
    lq_source *source;
    LQ_TRY(lq_source_open(path, &source));
    *lines = lq_new(sizeof **lines);
    (*lines)->source = source;
    (*lines)->error = look_for_utf16(*lines);
    return NULL;
}

const char *lq_lines_name(const lq_lines *lines)
{
    return lq_source_name(lines->source);
}

static lq_error fail_here(const lq_lines *lines, const char *cause)
{
    return lq_fail(LQ_FAILURE, "line %" PRIu64 ": %s",
                   lines->dropped + lines->count - lines->first + 1, cause);
}

/* Replaces the `size` bytes of UTF-16 at `block` by UTF-8, keeping a cut character for later. */
static lq_error decode(lq_lines *lines, char *block, size_t *size)
{
    char *in = lines->undecoded, *out = block;
    memcpy(in + lines->undecoded_size, block, *size);
    size_t left = lines->undecoded_size + *size, room = 2 * BLOCK;
    if (iconv(lines->from_utf16, &in, &left, &out, &room) == (size_t)-1 &&
        (errno != EINVAL || lines->ended))
        return lq_fail(LQ_FAILURE, "the UTF-16 text is damaged");
    memmove(lines->undecoded, in, left);
    lines->undecoded_size = left;
    *size = (size_t)(out - block);
    return NULL;
}

/* Turns CR LF and CR into LF. Returns the new size. */
static size_t unify_line_ends(lq_lines *lines, char *block, size_t size)
{
    char *out = block, *end = block + size;
    for (char *in = block; in < end;) {
        in += lines->after_return && *in == '\n';
        char *found = memchr(in, '\r', (size_t)(end - in));
        size_t length = (size_t)((found ? found : end) - in);
        if (out != in)
            memmove(out, in, length);
        out += length;
        in += length;
        lines->after_return = found != NULL;
        if (found) {
            *out++ = '\n';
            in++;
        }
    }
    return (size_t)(out - block);
}

/* Forgets the dropped lines, and leaves room for a block that decoding may lengthen. */
static void make_room(lq_lines *lines)
{
    if (lines->first > 0) {
        size_t gone =
            lines->first < lines->count ? lines->extents[lines->first].start : lines->indexed;
        lines->count -= lines->first;
        for (size_t i = 0; i < lines->count; i++) {
            lines->extents[i] = lines->extents[i + lines->first];
            lines->extents[i].start -= (uint32_t)gone;
        }
        lines->first = 0;
        lines->indexed -= gone;
        lines->size -= gone;
        memmove(lines->text, lines->text + gone, lines->size);
    }
    if (lines->capacity <= lines->size + 2 * BLOCK) {
        lines->capacity = 2 * lines->size + 3 * BLOCK;
        lines->buffer = lq_resize(lines->buffer, lines->capacity + 2 * LQ_LINE_MARGIN);
        lines->text = (char *)memset(lines->buffer, 0, LQ_LINE_MARGIN) + LQ_LINE_MARGIN;
    }
}

static void index_lines(lq_lines *lines, char *from, const char *end)
{
    char *text = lines->text;
    size_t start = lines->indexed, count = lines->count;
    for (; from < end; from += 64) {
        if (count + 64 > lines->room) {
            lines->room = 2 * lines->room + 1024;
            lines->extents = lq_resize(lines->extents, lines->room * sizeof *lines->extents);
        }
        uint64_t found = lq_search_64(from, '\n', INT8_MIN);
        found &= end - from < 64 ? ((uint64_t)1 << (end - from)) - 1 : UINT64_MAX;
        for (; found; found &= found - 1) {
            size_t stop = (size_t)(from - text + __builtin_ctzll(found));
            lines->extents[count++] = (extent){(uint32_t)start, (uint32_t)(stop - start)};
            text[stop] = '\0';
            start = stop + 1;
        }
    }
    lines->indexed = start;
    lines->count = count;
}

static lq_error read_block(lq_lines *lines)
{
    make_room(lines);
    if (lines->size > (size_t)MOST_AHEAD_MB << 20)
        return fail_here(lines, "no row ends within the limit of 512 MB");
    char *block = lines->text + lines->size;
    size_t size;
    LQ_TRY(lq_source_read_some(lines->source, block, BLOCK, &size));
    lines->ended = size == 0;
    if (lines->from_utf16)
        LQ_TRY(decode(lines, block, &size));
    size = unify_line_ends(lines, block, size);
    const char *zero = memchr(block, '\0', size);
    index_lines(lines, block, zero ? zero : block + size);
    if (zero)
        return fail_here(lines, "binary data, not a table of text (fields go through lq-measure)");
    lines->size += size;
    if (lines->ended && lines->indexed < lines->size) {
        block[size] = '\n';
        lines->size++;
        index_lines(lines, block + size, block + size + 1);
        lines->unterminated = true;
    }
    return NULL;
}

lq_line lq_lines_peek(lq_lines *lines, size_t ahead)
{
    while (lines->first + ahead >= lines->count && !lines->ended && !lines->error) {
        size_t held = lines->count - lines->first;
        lines->error = read_block(lines);
        if (lines->error) /* callers go back to the lines that they have seen */
            lines->count = lines->first + held;
    }
    size_t place = lines->first + ahead;
    if (place >= lines->count)
        return (lq_line){0};
    lq_line line = {lines->text + lines->extents[place].start, lines->extents[place].length, false,
                    lines->dropped + ahead + 1, lines->unterminated && place + 1 == lines->count};
    while (line.text[0] == '\xef' && line.text[1] == '\xbb' && line.text[2] == '\xbf') {
        line.text += 3;
        line.length -= 3;
        line.marked = true;
    }
    return line;
}

void lq_lines_drop(lq_lines *lines, size_t count)
{
    lines->first += count;
    lines->dropped += count;
}

lq_error lq_lines_close(lq_lines *lines, lq_error error)
{
    error = lq_error_at(lq_first_error(lines->error, error), "%s", lq_lines_name(lines));
    lq_source_close(lines->source);
    if (lines->from_utf16)
        iconv_close(lines->from_utf16);
    free(lines->undecoded);
    free(lines->buffer);
    free(lines->extents);
    free(lines);
    return error;
}
