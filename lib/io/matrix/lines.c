#include "io/matrix/lines.h"

#include "core/memory.h"
#include "table/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { BATCH_SIZE = 4 << 20, PIECES = 64, PARALLEL_FROM = 1 << 16, SHOWN = 32 };

typedef struct {
    size_t count, offset; /* of its numbers, and of the line within its piece */
    bool has_point, has_gap;
} parsed_line;

/* Whole lines, and what was found in them up to the first error. */
typedef struct {
    char *start, *end;
    double *numbers;
    parsed_line *lines;
    size_t line_count, all_lines;
    lq_error error;
} piece;

struct lq_number_lines {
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
    return *text == '%' || (*text == '#' && !lq_is_spreadsheet_error(text));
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

static lq_error refuse_binary(void)
{
    return lq_fail(LQ_FAILURE, "this is not Matrix Market, .npy, a stream or UTF-8 text");
}

static lq_error refuse_word(lq_cell word)
{
    int length = word.length < SHOWN ? (int)word.length : SHOWN;
    for (int i = 0; i < length; i++)
        if (iscntrl((unsigned char)word.text[i]))
            return refuse_binary();
    return lq_fail(LQ_FAILURE, "'%.*s' is not a real number, nor in a # comment", length,
                   word.text);
}

/* What is within double quotes, or else all up to the next separator. */
static lq_cell take_word(char **cursor)
{
    char *start = *cursor, *end = start + 1;
    if (*start == '"') {
        end += strcspn(end, "\"\r\n");
        if (*end == '"' && ends_number(end[1])) {
            *cursor = end + 1;
            return (lq_cell){start + 1, end - start - 1};
        }
    }
    while (!ends_number(*end))
        end++;
    *cursor = end;
    return (lq_cell){start, end - start};
}

static lq_error parse_number(char **cursor, double *number, bool *has_point)
{
    lq_cell word = take_word(cursor);
    lq_cell_value cell = lq_read_cell(word);
    if (cell.kind == LQ_CELL_WORD || cell.kind == LQ_CELL_MISSING)
        return refuse_word(word);
    if (cell.decimal_mark == ',')
        return lq_fail(LQ_FAILURE, "a quoted number has a comma; a decimal comma must be a point");
    bool is_inf = isnan(cell.value) && isinf(strtod(word.text, NULL));
    *number = is_inf ? INFINITY : cell.value;
    *has_point |= cell.decimal_mark == '.';
    return NULL;
}

/* One line keeps to one separator, so that decimal commas are never taken for separators. */
static lq_error parse_line(char **cursor, double *numbers, parsed_line *line)
{
    char first_separator = 0;
    for (;; line->count++) {
        char *c = *cursor, separator = ' ';
        int marks = 0, tabs = 0;
        for (; ends_number(*c) && !ends_line(*c); c++) {
            tabs += *c == '\t';
            if (!is_blank(*c)) {
                separator = *c;
                marks++;
            }
        }
        *cursor = c;
        if (ends_line(*c) || starts_comment(c))
            return NULL;
        if (marks > (line->count > 0))
            return lq_fail(LQ_FAILURE, "a number is missing before a '%c'", separator);
        if (line->count == 1)
            first_separator = separator;
        if (line->count > 1 && separator != first_separator)
            return lq_fail(LQ_FAILURE,
                           "both '%c' and '%c' part the numbers; a decimal comma must "
                           "be a point",
                           first_separator, separator);
        line->has_gap |= line->count > 0 && marks == 0 && tabs > 1;
        LQ_TRY(parse_number(cursor, numbers + line->count, &line->has_point));
    }
}

static void parse_piece(piece *p)
{
    piece own = *p; /* threads share no cache line */
    double *numbers = own.numbers;
    for (char *c = own.start; c < own.end; own.all_lines++) {
        parsed_line line = {.offset = own.all_lines};
        own.error = parse_line(&c, numbers, &line);
        if (own.error)
            break;
        if (line.count > 0)
            own.lines[own.line_count++] = line;
        numbers += line.count;
        while (!ends_line(*c))
            c++;
        c += *c == '\r' && c[1] == '\n' ? 2 : 1;
    }
    *p = own;
}

/* A number and what follows it take at least two bytes. */
static lq_error grow(lq_number_lines *l)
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
static lq_error read_batch(lq_number_lines *l)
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
            return refuse_binary();
        l->parsed_size = last ? last + 1 - l->text : 0;
    }
    return NULL;
}

static void parse_batch(lq_number_lines *l)
{
    char *start = l->text, *end = l->text + l->parsed_size;
    if (l->lines_before == 0 && strncmp(start, BYTE_ORDER_MARK, 3) == 0)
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

lq_number_lines *lq_number_lines_new(lq_source *source)
{
    lq_number_lines *lines = lq_new(sizeof *lines);
    lines->source = source;
    lines->at = PIECES;
    return lines;
}

void lq_number_lines_free(lq_number_lines *lines)
{
    for (int k = 0; k < PIECES; k++)
        lq_error_free(lines->pieces[k].error);
    free(lines->text);
    free(lines->numbers);
    free(lines->parsed);
    free(lines);
}

lq_error lq_number_lines_next(lq_number_lines *lines, lq_number_line *line)
{
    while (lines->at < PIECES || !lines->ended) {
        if (lines->at == PIECES) {
            LQ_TRY(read_batch(lines));
            parse_batch(lines);
        }
        piece *p = &lines->pieces[lines->at];
        if (p->line_count > 0) {
            *line = (lq_number_line){p->numbers, p->lines->count,
                                     lines->lines_before + p->lines->offset + 1,
                                     p->lines->has_point, p->lines->has_gap};
            p->numbers += line->count;
            p->lines++;
            p->line_count--;
            return NULL;
        }
        lines->lines_before += p->all_lines;
        lines->at++;
        lq_error error = p->error;
        p->error = NULL;
        LQ_TRY(lq_number_line_blame((lq_number_line){.number = lines->lines_before + 1}, error));
    }
    *line = (lq_number_line){0};
    return NULL;
}

lq_error lq_number_line_blame(lq_number_line line, lq_error error)
{
    return error ? lq_error_at(error, "line %" PRIu64, line.number) : NULL;
}
