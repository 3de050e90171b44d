#include "io/matrix/lines.h"

#include "core/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 4 << 20, PIECES = 64, PARALLEL_FROM = 1 << 16, SHOWN = 32 };

typedef struct {
    size_t count, offset; /* of its numbers, and of the line within its piece */
} parsed_line;

/* Whole lines, and what was found in them up to the first error. */
typedef struct {
    char *start, *end;
    double *numbers;
    parsed_line *lines;
    size_t line_count, all_lines;
    lq_error error;
} piece;

struct lq_lines {
    lq_source *source;
    char *text;
    size_t capacity, size, parsed_size;
    double *numbers;
    parsed_line *parsed;
    bool ended;
    piece pieces[PIECES];
    int at;                /* the piece being handed out */
    uint64_t lines_before; /* it */
};

/* A spreadsheet's error cell is none: it would take the rest of its row with it. */
static bool starts_comment(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#NUM!",
                                         "#REF!", "#NAME?",  "#NULL!",  NULL};
    for (const char *const *error = errors; *text == '#' && *error; error++)
        if (strncmp(text, *error, strlen(*error)) == 0)
            return false;
    return *text == '#' || *text == '%';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_number(char c)
{
    return is_blank(c) || c == ',' || c == ';' || ends_line(c);
}

static lq_error refuse_word(const char *word)
{
    int length = 0;
    for (; length < SHOWN && !ends_number(word[length]); length++)
        if (iscntrl((unsigned char)word[length]))
            return lq_fail(LQ_FAILURE, "this is not Matrix Market, .npy, a stream or UTF-8 text");
    return lq_fail(LQ_FAILURE, "'%.*s' is not a real number, nor in a # comment", length, word);
}

/* Also in double quotes, or with Fortran's D before the exponent. */
static lq_error parse_number(char **cursor, double *number)
{
    bool quoted = **cursor == '"';
    char *start = *cursor + quoted, *end = start;
    if (!isspace((unsigned char)*start))
        *number = strtod(start, &end);
    if (end > start && (*end == 'D' || *end == 'd')) {
        char *letter = end, was = *end;
        *letter = 'e';
        *number = strtod(start, &end);
        *letter = was;
    }
    if (end == start || (quoted && *end++ != '"') || !ends_number(*end))
        return refuse_word(*cursor);
    *cursor = end;
    return NULL;
}

/* One line keeps to one separator, so that decimal commas are never taken for separators. */
static lq_error parse_line(char **cursor, double *numbers, size_t *count)
{
    char first_separator = 0;
    for (*count = 0;; ++*count) {
        char *c = *cursor, separator = ' ';
        int marks = 0;
        for (; ends_number(*c) && !ends_line(*c); c++)
            if (!is_blank(*c)) {
                separator = *c;
                marks++;
            }
        *cursor = c;
        if (ends_line(*c) || starts_comment(c))
            return NULL;
        if (marks > (*count > 0))
            return lq_fail(LQ_FAILURE, "a number is missing before a '%c'", separator);
        if (*count == 1)
            first_separator = separator;
        if (*count > 1 && separator != first_separator)
            return lq_fail(LQ_FAILURE,
                           "both '%c' and '%c' part the numbers; a decimal comma must "
                           "be a point",
                           first_separator, separator);
        LQ_TRY(parse_number(cursor, numbers + *count));
    }
}

static void parse_piece(piece *p)
{
    piece own = *p; /* threads share no cache line */
    double *numbers = own.numbers;
    for (char *c = own.start; c < own.end; own.all_lines++) {
        size_t count;
        own.error = parse_line(&c, numbers, &count);
        if (own.error)
            break;
        if (count > 0)
            own.lines[own.line_count++] = (parsed_line){count, own.all_lines};
        numbers += count;
        while (!ends_line(*c))
            c++;
        c += *c == '\r' && c[1] == '\n' ? 2 : 1;
    }
    *p = own;
}

/* A number and what follows it take at least two bytes. */
static lq_error grow(lq_lines *l)
{
    size_t capacity = l->capacity ? 2 * l->capacity : BATCH_SIZE, most = capacity / 2 + PIECES;
    char *old = l->text;
    free(l->numbers);
    free(l->parsed);
    l->numbers = NULL;
    l->parsed = NULL;
    lq_error error = lq_allocate(capacity + 1, "a line of text", (void **)&l->text);
    if (!error && old)
        memcpy(l->text, old, l->size);
    free(old);
    LQ_TRY(error);
    l->capacity = capacity;
    LQ_TRY(lq_allocate(most * sizeof *l->numbers, "a line of text", (void **)&l->numbers));
    return lq_allocate(most * sizeof *l->parsed, "a line of text", (void **)&l->parsed);
}

/* Drops what was parsed, and reads until `parsed_size` can cover whole lines. */
static lq_error read_batch(lq_lines *l)
{
    l->size -= l->parsed_size;
    if (l->size > 0)
        memmove(l->text, l->text + l->parsed_size, l->size);
    for (const char *last = NULL; !last;) {
        if (l->size == l->capacity)
            LQ_TRY(grow(l));
        while (l->size < l->capacity && !l->ended) {
            size_t got;
            LQ_TRY(lq_source_read_some(l->source, l->text + l->size, l->capacity - l->size, &got));
            l->size += got;
            l->ended = got == 0;
        }
        if (l->ended)
            l->text[l->size++] = '\n';
        last = memrchr(l->text, '\n', l->size);
        if (!last && memchr(l->text, '\0', l->size))
            return refuse_word("");
        l->parsed_size = last ? last + 1 - l->text : 0;
    }
    return NULL;
}

static void parse_batch(lq_lines *l)
{
    char *start = l->text, *end = l->text + l->parsed_size;
    if (l->lines_before == 0 && strncmp(start, LQ_BYTE_ORDER_MARK, 3) == 0)
        start += 3;
    for (int k = 0; k < PIECES; k++) {
        char *cut = start + (end - start) / (PIECES - k);
        cut = cut < end ? (char *)rawmemchr(cut, '\n') + 1 : end;
        size_t first = (start - l->text) / 2 + k;
        l->pieces[k] = (piece){start, cut, l->numbers + first, l->parsed + first, 0, 0, NULL};
        start = cut;
    }
#pragma omp parallel for schedule(dynamic) if (l->parsed_size >= PARALLEL_FROM)
    for (int k = 0; k < PIECES; k++)
        parse_piece(&l->pieces[k]);
    l->at = 0;
}

lq_lines *lq_lines_new(lq_source *source)
{
    lq_lines *lines = lq_new(sizeof *lines);
    lines->source = source;
    lines->at = PIECES;
    return lines;
}

void lq_lines_free(lq_lines *lines)
{
    for (int k = 0; k < PIECES; k++)
        lq_error_free(lines->pieces[k].error);
    free(lines->text);
    free(lines->numbers);
    free(lines->parsed);
    free(lines);
}

lq_error lq_lines_next(lq_lines *lines, lq_line *line)
{
    while (lines->at < PIECES || !lines->ended) {
        if (lines->at == PIECES) {
            LQ_TRY(read_batch(lines));
            parse_batch(lines);
        }
        piece *p = &lines->pieces[lines->at];
        if (p->line_count > 0) {
            *line =
                (lq_line){p->numbers, p->lines->count, lines->lines_before + p->lines->offset + 1};
            p->numbers += line->count;
            p->lines++;
            p->line_count--;
            return NULL;
        }
        lines->lines_before += p->all_lines;
        lines->at++;
        lq_error error = p->error;
        p->error = NULL;
        LQ_TRY(lq_line_blame((lq_line){.number = lines->lines_before + 1}, error));
    }
    *line = (lq_line){0};
    return NULL;
}

lq_error lq_line_blame(lq_line line, lq_error error)
{
    return error ? lq_error_at(error, "line %" PRIu64, line.number) : NULL;
}
