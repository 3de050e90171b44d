#include "table/reader.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "table/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lq_lines *lines;
    bool partial;
    lq_row_taker take;
    void *context;
    lq_layout layout; /* no columns before the first table */
    size_t number_column;
    char *opening; /* the first word of the table's title or header */
    lq_cells cells;
    lq_row row;
    char **comments; /* NULL-terminated */
    size_t comment_count, comment_room;
    uint64_t history_line; /* of a table of lq's that has not ended */
    bool past_history, seen_history;
} reader;

static void forget_comments(reader *r)
{
    while (r->comment_count > 0) {
        free(r->comments[--r->comment_count]);
        r->comments[r->comment_count] = NULL;
    }
}

static void keep_comment(reader *r, lq_cell comment)
{
    r->comments = lq_reach(r->comments, &r->comment_room, r->comment_count + 1, sizeof(char *));
    r->comments[r->comment_count++] = lq_format("%.*s", (int)comment.length, comment.text);
    r->row.comments = r->comments;
}

static lq_error miss_end(reader *r)
{
    const char *text = "the table that starts here has no '# end', so its tool did not finish";
    if (!r->partial)
        return lq_fail(LQ_FAILURE, "line %" PRIu64 ": %s (--partial takes the rows that are there)",
                       r->history_line, text);
    lq_warning("%s: line %" PRIu64 ": %s", r->row.file, r->history_line, text);
    r->history_line = 0;
    return NULL;
}

/* Drops lines that are not rows, and follows lq's tables from their history to their end. */
static lq_error pass_over(reader *r, size_t count, bool keep_comments)
{
    for (; count > 0; count--) {
        lq_line line = lq_lines_peek(r->lines, 0);
        if (!line.text)
            break;
        lq_cell comment;
        lq_line_kind kind = lq_classify_line(line, &comment);
        if (kind == LQ_LINE_HISTORY && r->history_line && r->past_history)
            LQ_TRY(miss_end(r));
        if (kind == LQ_LINE_HISTORY && !r->history_line) {
            r->history_line = line.number;
            r->seen_history = true;
            r->past_history = false;
        }
        r->past_history |= kind == LQ_LINE_CONTENT;
        if (kind == LQ_LINE_END)
            r->history_line = 0;
        if (keep_comments && (kind == LQ_LINE_END || line.number == r->history_line))
            forget_comments(r);
        if (keep_comments && (kind == LQ_LINE_COMMENT || kind == LQ_LINE_HISTORY))
            keep_comment(r, comment);
        lq_lines_drop(r->lines, 1);
    }
    return NULL;
}

/* Hands over the next line, which is split into r->cells. */
static inline lq_error deliver(reader *r, char *text, uint64_t line)
{
    lq_finish_cells(&r->cells, text);
    r->row.cells = r->cells.cell;
    r->row.line = line;
    lq_error error = r->take(&r->row, r->context);
    if (error)
        return lq_error_at(error, "line %" PRIu64, line);
    r->row.starts_table = false;
    lq_lines_drop(r->lines, 1);
    return NULL;
}

static lq_error deliver_next_line(reader *r)
{
    lq_line line = lq_lines_peek(r->lines, 0);
    if (!line.text || (line.unterminated && r->history_line))
        return pass_over(r, 1, false); /* cut off, perhaps within a number */
    line = lq_without_remark(line);
    if (!lq_split_row(&r->layout, line, &r->cells))
        return lq_refuse_row(&r->layout, line, &r->cells);
    r->number_column = lq_take_census(&r->cells).first_number;
    r->past_history = true;
    return deliver(r, line.text, line.number);
}

static lq_error finish_table(const reader *r)
{
    if (!r->row.comma_line || r->row.comma_is_decimal)
        return NULL;
    return lq_fail(LQ_FAILURE,
                   "line %" PRIu64 ": the comma in a number may be decimal or separate thousands; "
                   "write a point, or no separator",
                   r->row.comma_line);
}

static char *first_word(lq_line line)
{
    const char *word = line.text + strspn(line.text, " \t\"");
    return lq_format("%.*s", (int)strcspn(word, " \t,;\"0123456789"), word);
}

/* Makes `layout` the present one. Its title or header starts `first` lines ahead. */
static lq_error start_table(reader *r, lq_layout *layout, size_t first)
{
    LQ_TRY(finish_table(r));
    free(r->opening);
    r->opening = first < layout->first_row ? first_word(lq_lines_peek(r->lines, first)) : NULL;
    lq_clear_layout(&r->layout);
    r->layout = *layout;
    *layout = (lq_layout){0};
    r->row = (lq_row){.file = r->row.file,
                      .columns = r->layout.columns,
                      .names = r->layout.names,
                      .named = r->layout.header != NULL,
                      .starts_table = true,
                      .comments = r->comments,
                      .comma_is_decimal = r->layout.separator == ';'};
    forget_comments(r);
    LQ_TRY(pass_over(r, r->layout.first_row, true));
    return r->layout.columns ? deliver_next_line(r) : NULL;
}

/* A row that fits follows `first` blank lines and comments, one of which may be a new header. */
static lq_error resume_table(reader *r, size_t first, lq_layout *found)
{
    *found = (lq_layout){.first_row = first, .separator = r->layout.separator};
    if (r->layout.header && lq_name_from_comments(r->lines, &r->cells, found)) {
        if (lq_layouts_share_a_name(found, &r->layout))
            return start_table(r, found, first);
        if (r->layout.in_comment)
            return lq_fail(LQ_FAILURE,
                           "line %" PRIu64 ": '# %.60s' may be a remark or the header of another "
                           "table; remove it, or its #",
                           found->line, found->header);
    }
    LQ_TRY(pass_over(r, first, false));
    return deliver_next_line(r);
}

static bool opens_like_last_table(const reader *r, lq_line line)
{
    char *word = first_word(line);
    bool same = r->opening && *word && strcmp(word, r->opening) == 0;
    free(word);
    return same;
}

/* The next line is not plainly a row of the present table. */
static lq_error read_slowly(reader *r, lq_layout *found)
{
    size_t first = 0;
    lq_line line;
    for (lq_cell comment; (line = lq_lines_peek(r->lines, first)).text; first++)
        if (lq_classify_line(line, &comment) == LQ_LINE_CONTENT)
            break;
    if (!line.text || (line.unterminated && r->history_line))
        return pass_over(r, first + 1, false);
    if (!r->layout.columns) {
        LQ_TRY(lq_find_layout(r->lines, &r->cells, found));
        return start_table(r, found, first);
    }

    bool apart = first > 0 || line.marked, reopens = opens_like_last_table(r, line);
    bool repeats = r->layout.header && strcmp(line.text, r->layout.header) == 0;
    bool fits = lq_split_row(&r->layout, lq_without_remark(line), &r->cells);
    lq_census census = lq_take_census(&r->cells);
    bool has_values = census.numbers > 0 || census.missing > census.empty;
    bool is_row = fits && !repeats && (has_values || census.words == 0);
    if (is_row && !reopens)
        return resume_table(r, first, found);

    lq_error doubt = lq_find_layout(r->lines, &r->cells, found);
    bool shares = lq_layouts_share_a_name(found, &r->layout);
    bool announced = apart || reopens || repeats || (shares && census.numbers == 0);
    if (!doubt && announced && (found->header || !found->columns))
        return start_table(r, found, first);
    lq_error_free(doubt);
    lq_clear_layout(found);
    if (is_row || census.numbers > 0)
        return resume_table(r, first, found);
    return lq_fail(LQ_FAILURE,
                   "line %" PRIu64 ": '%.60s' is not a row of numbers; if it is the header of "
                   "another table, put an empty line before it",
                   line.number, lq_lines_peek(r->lines, first).text);
}

static bool is_plain_row(reader *r, const lq_line *line)
{
    if (!r->layout.columns || line->marked || line->unterminated)
        return false;
    if (!lq_split_plain(line->text, r->layout.separator, r->layout.columns, &r->cells) &&
        (memchr(line->text, '#', line->length) || !lq_split_row(&r->layout, *line, &r->cells)))
        return false;
    const lq_cell *cell = &r->cells.cell[r->number_column];
    return cell->length > 0 && (unsigned)(cell->text[cell->text[0] == '-'] - '0') < 10;
}

static lq_error read_rows(reader *r)
{
    bool empty = true;
    for (;;) {
        lq_line line = lq_lines_peek(r->lines, 0);
        if (!line.text)
            break;
        if (is_plain_row(r, &line)) {
            LQ_TRY(deliver(r, line.text, line.number));
            continue;
        }
        lq_layout found = {0};
        lq_error error = read_slowly(r, &found);
        lq_clear_layout(&found);
        LQ_TRY(error);
        empty &= r->row.line == 0;
    }
    if (r->history_line)
        LQ_TRY(miss_end(r));
    if (empty && !r->seen_history && !r->partial)
        return lq_fail(LQ_FAILURE, "no rows of numbers");
    return finish_table(r);
}

lq_error lq_read_tables(const char *const *paths, bool partial, lq_row_taker take, void *context)
{
    for (; *paths; paths++) {
        reader r = {.partial = partial, .take = take, .context = context};
        LQ_TRY(lq_lines_open(*paths, &r.lines));
        r.row.file = lq_lines_name(r.lines);
        r.comments = lq_reach(NULL, &r.comment_room, 0, sizeof(char *));
        lq_error error = lq_lines_close(r.lines, read_rows(&r));
        forget_comments(&r);
        free(r.comments);
        lq_clear_layout(&r.layout);
        free(r.cells.cell);
        free(r.opening);
        LQ_TRY(error);
    }
    return NULL;
}
