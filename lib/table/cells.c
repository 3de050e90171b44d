#include "table/cells.h"

#include "core/memory.h"
#include "table/number.h"
#include "table/search.h"

#include <ctype.h>
#include <string.h>

static bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static char *skip_padding(char *c, const char *end, char separator)
{
    while (c < end && is_padding(*c, separator))
        c++;
    return c;
}

static bool separates_by_blanks(char separator)
{
    return separator == LQ_BLANKS || separator == LQ_WIDE_BLANKS;
}

/* The commas in a name such as m[beta=6,L=8] separate no cells. */
static char *skip_pairs(char *c, const char *comma, const char *end)
{
    char *open = memchr(c, '[', (size_t)(comma - c));
    if (!open || !memchr(open, '=', (size_t)(comma - open)))
        return c;
    char *close = open + 1 + strcspn(open + 1, "[]");
    return close < end && *close == ']' ? close : c;
}

static inline char *find_separator(char *c, char *end, char separator)
{
    if (!separates_by_blanks(separator)) {
        char *found = memchr(c, separator, (size_t)(end - c));
        char *past = found && separator == ',' ? skip_pairs(c, found, end) : c;
        if (found && past > found)
            found = memchr(past, separator, (size_t)(end - past));
        return found ? found : end;
    }
    c += strcspn(c, " \t");
    while (separator == LQ_WIDE_BLANKS && c < end && *c == ' ' && !isblank((unsigned char)c[1]))
        c += 1 + strcspn(c + 1, " \t");
    return c < end ? c : end;
}

/* The quote that closes the one at `c` and ends the cell, or NULL. */
static char *find_closing_quote(char *c, char *end, char separator)
{
    char quote = *c;
    while ((c = memchr(c + 1, quote, (size_t)(end - c - 1))) && c + 1 < end && c[1] == quote)
        c++;
    if (!c)
        return NULL;
    const char *next = skip_padding(c + 1, end, separator);
    bool ends = next == end || (separates_by_blanks(separator) ? next > c + 1 : *next == separator);
    return ends ? c : NULL;
}

bool lq_split(char *text, size_t length, char separator, lq_cells *cells)
{
    char *end = text + length;
    cells->count = 0;
    cells->quoted = false;
    for (char *c = text;; c++) {
        c = skip_padding(c, end, separator);
        if (c == end && separates_by_blanks(separator))
            return true;
        if (cells->count == cells->room) {
            if (cells->count >= LQ_MAX_COLUMNS)
                return false;
            cells->room = cells->room ? 10 * cells->room : 100;
            cells->cell = lq_resize(cells->cell, cells->room * sizeof *cells->cell);
        }
        char *start = c, *stop = NULL;
        if (c < end && (*c == '"' || *c == '\'') &&
            (stop = find_closing_quote(c, end, separator))) {
            cells->quoted = true;
            start++;
            c = find_separator(stop + 1, end, separator);
        } else if (c < end && *c == '"') {
            return false;
        } else {
            stop = c = find_separator(c, end, separator);
        }
        start = skip_padding(start, stop, separator);
        while (stop > start && is_padding(stop[-1], separator))
            stop--;
        cells->cell[cells->count++] = (lq_cell){start, (size_t)(stop - start)};
        if (c == end)
            return true;
    }
}

/* Blanks, quotes, # and NUL all come before '(' in ASCII. */
bool lq_split_plain(char *text, char separator, size_t columns, lq_cells *cells)
{
    lq_cell *cell = cells->cell, *last = cell + columns - 1;
    cells->count = columns;
    cells->quoted = false;
    for (char *start = text;; text += 64)
        for (uint64_t found = lq_search_64(text, separator, '('); found; found &= found - 1) {
            char *c = text + __builtin_ctzll(found);
            if (c == start && (*c != ' ' || separator != LQ_BLANKS))
                return false;
            if (c > start) {
                *cell = (lq_cell){start, (size_t)(c - start)};
                if (cell++ == last)
                    return *c == '\0';
                if (*c != separator)
                    return false;
            }
            start = c + 1;
        }
}

size_t lq_cells_width(const lq_cells *cells)
{
    size_t width = cells->count;
    while (width > 0 && cells->cell[width - 1].length == 0)
        width--;
    return width;
}

bool lq_cells_fit(const lq_cells *cells, size_t columns)
{
    return cells->count == columns || (cells->count > columns && lq_cells_width(cells) <= columns);
}

static void undouble_quotes(lq_cell *cell)
{
    size_t length = 0;
    for (size_t i = 0; i < cell->length; i++) {
        cell->text[length++] = cell->text[i];
        i += cell->text[i] == '"' && i + 1 < cell->length && cell->text[i + 1] == '"';
    }
    cell->length = length;
}

void lq_finish_cells(lq_cells *cells, const char *text)
{
    for (lq_cell *cell = cells->cell; cell < cells->cell + cells->count; cell++) {
        if (cells->quoted && cell->text > text && cell->text[-1] == '"')
            undouble_quotes(cell);
        if (cell->text[cell->length]) /* a needless store would stall the next wide load */
            cell->text[cell->length] = '\0';
    }
}

lq_census lq_take_census(const lq_cells *cells)
{
    lq_census census = {0};
    for (size_t i = lq_cells_width(cells); i-- > 0;) {
        lq_cell cell = cells->cell[i];
        lq_cell_kind kind = lq_read_cell(cell).kind;
        if (kind == LQ_CELL_WORD) {
            census.words++;
            census.assigns |= strchr("=:", cell.text[cell.length - 1]) != NULL;
        } else if (kind == LQ_CELL_MISSING) {
            census.missing++;
            census.empty += cell.length == 0;
        } else {
            census.numbers++;
            census.first_number = i;
        }
    }
    return census;
}

/* "# lq-gen 0.1.0". A spreadsheet may have quoted it, or put its separators for the spaces. */
static bool starts_history(const char *text)
{
    if (strncmp(text, "# lq-", 5) != 0)
        return false;
    text += 5 + strspn(text + 5, "abcdefghijklmnopqrstuvwxyz-");
    return *text && strchr(" \t,;", *text) && isdigit((unsigned char)text[1]);
}

static bool is_rule(const char *text)
{
    size_t length = strspn(text, "-=_*+|#~` \t,;");
    return text[length] == '\0' && length >= 3 && strpbrk(text, "-=_#`");
}

lq_line_kind lq_classify_line(lq_line line, lq_cell *comment)
{
    static const char filler[] = " \t,;\"\f\x1a";
    char *first = line.text + strspn(line.text, filler), *hash = strchr(first, '#');
    if (*first == '\0' || is_rule(first))
        return LQ_LINE_BLANK;
    if (!hash || lq_is_spreadsheet_error(hash))
        return LQ_LINE_CONTENT;
    char *end = line.text + line.length;
    while (strchr(filler, end[-1]))
        end--;
    char *text = skip_padding(hash + strspn(hash, "#"), end, ' ');
    *comment = (lq_cell){text, (size_t)(end - text)};
    /* History in the middle of a row follows a file that was cut short. */
    if (starts_history(hash) && !memchr(first, '"', (size_t)(hash - first)))
        return LQ_LINE_HISTORY;
    if (hash == first && comment->length == 3 && memcmp(text, "end", 3) == 0)
        return LQ_LINE_END;
    if (hash != line.text + strspn(line.text, " \t"))
        return LQ_LINE_CONTENT;
    comment->length = (size_t)(line.text + line.length - text);
    return LQ_LINE_COMMENT;
}

lq_line lq_without_remark(lq_line line)
{
    bool quoted = false;
    for (const char *c = line.text; *(c += strcspn(c, "#\"")); c++) {
        quoted ^= *c == '"';
        if (*c == '#' && !quoted && c > line.text && isblank((unsigned char)c[-1]) && c[1] &&
            !strchr("\t,;", c[1]) && !lq_is_spreadsheet_error(c)) {
            line.length = (size_t)(c - line.text);
            break;
        }
    }
    return line;
}
