#include "table/layout.h"

#include "core/memory.h"
#include "core/text.h"
#include "table/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TITLE_LINES = 1000 };

#define NO_LINE SIZE_MAX

static const char separators[] = {'\t', ';', ',', LQ_BLANKS, 0};

typedef struct {
    lq_lines *lines;
    lq_cells *cells;
} scanner;

/* The first line from `place` on that is neither blank nor a comment, or the end of the file. */
static size_t next_content(scanner s, size_t place)
{
    for (lq_cell comment;; place++) {
        lq_line line = lq_lines_peek(s.lines, place);
        if (!line.text || lq_classify_line(line, &comment) == LQ_LINE_CONTENT)
            return place;
    }
}

static size_t previous_content(scanner s, size_t place)
{
    for (lq_cell comment; place-- > 0;) {
        lq_line_kind kind = lq_classify_line(lq_lines_peek(s.lines, place), &comment);
        if (kind == LQ_LINE_CONTENT)
            return place;
        if (kind == LQ_LINE_END)
            break;
    }
    return NO_LINE;
}

/* Leaves the line's cells in the scanner. All zero if the separator is not in the line. */
static lq_census survey(scanner s, size_t place, char separator)
{
    lq_line line = place == NO_LINE ? (lq_line){0} : lq_lines_peek(s.lines, place);
    if (line.text) {
        line = lq_without_remark(line);
        if (lq_split(line.text, line.length, separator, s.cells) &&
            (s.cells->count > 1 || separator == LQ_BLANKS))
            return lq_take_census(s.cells);
    }
    s.cells->count = 0;
    return (lq_census){0};
}

/* The separator that finds most numbers in the line, or 0 if none finds any. */
static char likeliest_separator(scanner s, size_t place, bool only_numbers)
{
    char best = 0;
    size_t most = 0;
    for (const char *separator = separators; *separator; separator++) {
        lq_census census = survey(s, place, *separator);
        if (only_numbers && census.numbers > 0 && census.words == 0)
            return *separator;
        if (!only_numbers && census.numbers > most) {
            most = census.numbers;
            best = *separator;
        }
    }
    return best;
}

/* The separator by which this line, which holds words too, is the first row under a header. */
static char separator_under_header(scanner s, size_t place)
{
    size_t above = previous_content(s, place), below = next_content(s, place + 1);
    for (const char *separator = separators; *separator; separator++) {
        lq_census header = survey(s, above, *separator);
        size_t columns = lq_cells_width(s.cells);
        if (header.numbers > 0 || header.words < 2 || header.missing > 1)
            continue;
        lq_census row = survey(s, place, *separator);
        if (!lq_cells_fit(s.cells, columns) || row.assigns ||
            row.numbers + row.missing == row.empty)
            continue;
        /* Words that stand alone above another header are a title. */
        if (row.numbers + row.missing > 1 || !lq_lines_peek(s.lines, below).text ||
            likeliest_separator(s, below, false) || previous_content(s, below) == NO_LINE ||
            strcmp(lq_lines_peek(s.lines, below).text, lq_lines_peek(s.lines, above).text) == 0)
            return *separator;
    }
    return 0;
}

/* Leaves the separator 0 if no line holds a number. */
static lq_error find_first_row(scanner s, lq_layout *layout)
{
    size_t place = next_content(s, 0), with_number = NO_LINE, seen = 0;
    for (; lq_lines_peek(s.lines, place).text && seen < MOST_TITLE_LINES; seen++) {
        layout->first_row = place;
        if ((layout->separator = likeliest_separator(s, place, true)) ||
            (layout->separator = separator_under_header(s, place)))
            return NULL;
        if (with_number == NO_LINE && likeliest_separator(s, place, false))
            with_number = place;
        place = next_content(s, place + 1);
    }
    if (with_number == NO_LINE && seen == MOST_TITLE_LINES)
        return lq_fail(LQ_FAILURE, "line %" PRIu64 ": no number in this line or the next %d",
                       lq_lines_peek(s.lines, next_content(s, 0)).number, MOST_TITLE_LINES);
    layout->first_row = with_number == NO_LINE ? place : with_number;
    layout->separator = likeliest_separator(s, with_number, false);
    return NULL;
}

static void keep_names(lq_cells *cells, size_t unnamed, lq_layout *layout)
{
    layout->columns = unnamed + lq_cells_width(cells);
    layout->names = lq_new((layout->columns + 1) * sizeof *layout->names);
    for (size_t i = 0; i < layout->columns; i++)
        layout->names[i] = lq_format("%s", i < unnamed ? "" : cells->cell[i - unnamed].text);
}

/* Takes `text` for the header if, split in some way, it names the cells of the first row. */
static bool name_from(scanner s, lq_cell text, uint64_t line, bool in_comment, lq_layout *layout)
{
    char *header = lq_format("%.*s", (int)text.length, text.text);
    survey(s, layout->first_row, layout->separator);
    size_t least = lq_cells_width(s.cells), most = s.cells->count;
    bool labelled = s.cells->quoted && !in_comment; /* R gives its row labels no name */
    const char ways[] = {layout->separator, LQ_WIDE_BLANKS, LQ_BLANKS, ',', ';', '\t', 0};
    for (const char *way = ways; *way; way++) {
        if (!lq_split(header, text.length, *way, s.cells))
            continue;
        size_t width = lq_cells_width(s.cells);
        size_t unnamed = labelled && s.cells->quoted && way == ways && width + 1 == least;
        lq_census census = lq_take_census(s.cells);
        bool fits = width + unnamed >= least && width + unnamed <= most;
        bool aligned = *way == '\t' && census.empty > (s.cells->cell[0].length == 0);
        if (!fits || aligned || 2 * census.empty > width ||
            (in_comment && (census.words < width || census.assigns)) ||
            (way > ways && width == 1 && (in_comment || *way != LQ_WIDE_BLANKS)))
            continue;
        layout->header = lq_format("%s", header);
        layout->line = line;
        layout->in_comment = in_comment;
        lq_finish_cells(s.cells, header);
        keep_names(s.cells, unnamed, layout);
        break;
    }
    free(header);
    return layout->header != NULL;
}

static bool name_from_line(scanner s, size_t place, lq_layout *layout)
{
    lq_line line = lq_lines_peek(s.lines, place), bare = lq_without_remark(line);
    return name_from(s, (lq_cell){line.text, line.length}, line.number, false, layout) ||
           name_from(s, (lq_cell){bare.text, bare.length}, line.number, false, layout);
}

bool lq_name_from_comments(lq_lines *lines, lq_cells *scratch, lq_layout *layout)
{
    for (size_t place = layout->first_row; place-- > 0;) {
        lq_line line = lq_lines_peek(lines, place);
        lq_cell text;
        lq_line_kind kind = lq_classify_line(line, &text);
        if (kind != LQ_LINE_COMMENT && kind != LQ_LINE_BLANK)
            break;
        if (kind == LQ_LINE_COMMENT &&
            name_from((scanner){lines, scratch}, text, line.number, true, layout))
            return true;
    }
    return false;
}

/* [MeV], (fm) or - under each name. */
static bool holds_units(scanner s, size_t place, char separator)
{
    lq_census census = survey(s, place, separator);
    for (size_t i = 0; i < s.cells->count; i++)
        if (s.cells->cell[i].length > 0 && !strchr("[(-", s.cells->cell[i].text[0]))
            return false;
    return census.words > 0 && previous_content(s, place) != NO_LINE;
}

/* Whether the line counts 0, 1, 2, ... from its cell `skip` on, as pandas names its columns. */
static bool counts_columns(scanner s, size_t place, size_t skip)
{
    if (survey(s, place, ',').numbers + skip != s.cells->count || s.cells->count < 2)
        return false;
    for (size_t i = skip; i < s.cells->count; i++) {
        lq_cell_value value = lq_read_cell(s.cells->cell[i]);
        if (value.value != (double)(i - skip) || value.decimal_mark)
            return false;
    }
    return true;
}

/* Whether each of the first lines is one number, if its comma is a decimal mark. */
static bool may_be_one_column(scanner s, size_t place)
{
    for (int seen = 0; seen < MOST_TITLE_LINES; seen++, place = next_content(s, place + 1)) {
        if (!likeliest_separator(s, place, true))
            return seen > 0;
        if (survey(s, place, LQ_BLANKS).numbers != 1 || s.cells->count != 1 ||
            lq_read_cell(s.cells->cell[0]).decimal_mark == '.')
            return false;
    }
    return true;
}

/* A line of numbers and words above the first row of numbers alone is a damaged row itself, if
 * it starts with a number. If not, it is a header such as "config 0 1 2", or a title. */
static bool is_damaged_row(scanner s, size_t place, char separator)
{
    lq_census census = survey(s, place, separator);
    return census.numbers > 0 && census.first_number == 0 && census.numbers >= census.words;
}

/* Any line would do for the name of a single column, but not NA, #DIV/0!, 0.5% or "about 0.5"
 * under a word. */
static bool is_damaged_cell(scanner s, size_t place)
{
    if (place == NO_LINE)
        return false;
    bool under_word =
        survey(s, previous_content(s, place), LQ_BLANKS).words == 1 && s.cells->count == 1;
    lq_census census = survey(s, place, LQ_BLANKS);
    if (s.cells->count == 1)
        return census.missing == 1 || lq_is_spreadsheet_error(s.cells->cell[0].text) ||
               lq_is_misspelt_number(s.cells->cell[0]);
    return under_word && census.numbers > 0 &&
           lq_read_cell(s.cells->cell[census.first_number]).decimal_mark;
}

static bool name_columns(scanner s, size_t above, lq_layout *layout)
{
    /* A single column takes any line for its name, so a comment nearer to it comes first. */
    bool single = survey(s, layout->first_row, layout->separator).numbers == s.cells->count &&
                  s.cells->count == 1;
    bool title = single && survey(s, above, LQ_BLANKS).words > 1;
    return (title && lq_name_from_comments(s.lines, s.cells, layout)) ||
           (above != NO_LINE && name_from_line(s, above, layout)) ||
           lq_name_from_comments(s.lines, s.cells, layout);
}

static lq_error refuse_headerless(scanner s, size_t above, const lq_layout *layout)
{
    size_t below = next_content(s, layout->first_row + 1);
    lq_line row = lq_lines_peek(s.lines, layout->first_row);
    if (layout->separator == ',' && may_be_one_column(s, layout->first_row))
        return lq_fail(LQ_FAILURE,
                       "line %" PRIu64 ": '%.40s' may be two numbers, or one with a decimal comma; "
                       "add a header row",
                       row.number, lq_lines_peek(s.lines, layout->first_row).text);
    if (counts_columns(s, layout->first_row, 0) && survey(s, below, ',').numbers > 1 &&
        lq_read_cell(s.cells->cell[0]).decimal_mark)
        return lq_fail(LQ_FAILURE,
                       "line %" PRIu64 ": 0,1,... may be a row, or the numbers of the columns; "
                       "give the columns names",
                       row.number);
    survey(s, above, layout->separator);
    size_t names = lq_cells_width(s.cells);
    if (names < 2)
        return NULL;
    return lq_fail(LQ_FAILURE,
                   "line %" PRIu64 ": %zu cells, but the header in line %" PRIu64
                   " has %zu; if that is a title, put # before it",
                   row.number, layout->columns, lq_lines_peek(s.lines, above).number, names);
}

lq_error lq_find_layout(lq_lines *lines, lq_cells *scratch, lq_layout *layout)
{
    scanner s = {lines, scratch};
    *layout = (lq_layout){0};
    LQ_TRY(find_first_row(s, layout));
    if (!layout->separator)
        return NULL;
    size_t above = previous_content(s, layout->first_row);
    if (above == NO_LINE && counts_columns(s, layout->first_row, 1) && !scratch->cell[0].length &&
        likeliest_separator(s, next_content(s, layout->first_row + 1), true) == ',') {
        above = layout->first_row;
        layout->first_row = next_content(s, above + 1);
    }
    survey(s, layout->first_row, layout->separator);
    bool single = scratch->count == 1;
    for (; is_damaged_row(s, above, layout->separator) || (single && is_damaged_cell(s, above));
         above = previous_content(s, above))
        layout->first_row = above;
    if (holds_units(s, above, layout->separator))
        above = previous_content(s, above);
    if (name_columns(s, above, layout))
        return NULL;

    /* The header may call for fewer columns: tabs that align, or a comma that is decimal. */
    char separator = layout->separator;
    layout->separator = LQ_BLANKS;
    if (survey(s, layout->first_row, LQ_BLANKS).words == 0 && scratch->count > 0 &&
        !(separator == ',' && survey(s, above, LQ_BLANKS).words > 1) &&
        name_columns(s, above, layout))
        return NULL;
    layout->separator = separator;

    survey(s, layout->first_row, separator);
    layout->line = lq_lines_peek(lines, layout->first_row).number;
    layout->columns = lq_cells_width(scratch);
    layout->names = lq_new((layout->columns + 1) * sizeof *layout->names);
    for (size_t i = 0; i < layout->columns; i++)
        layout->names[i] = lq_format("column%zu", i + 1);
    return refuse_headerless(s, above, layout);
}

bool lq_layouts_share_a_name(const lq_layout *a, const lq_layout *b)
{
    for (size_t i = 0; a->header && b->header && i < a->columns && i < MOST_TITLE_LINES; i++)
        if (a->names[i][0] && lq_find_name((const char *const *)b->names, a->names[i]) >= 0)
            return true;
    return false;
}

bool lq_split_row(const lq_layout *layout, lq_line line, lq_cells *cells)
{
    if (lq_split(line.text, line.length, layout->separator, cells) &&
        lq_cells_fit(cells, layout->columns))
        return true;
    /* Typed by hand, with spaces for some tabs or with tabs that align. */
    return layout->separator == '\t' && lq_split(line.text, line.length, LQ_BLANKS, cells) &&
           cells->count == layout->columns;
}

lq_error lq_refuse_row(const lq_layout *layout, lq_line line, lq_cells *scratch)
{
    if (!lq_split(line.text, line.length, layout->separator, scratch))
        return lq_fail(LQ_FAILURE, "line %" PRIu64 ": %s", line.number,
                       scratch->count < LQ_MAX_COLUMNS ? "a quote is not closed at a cell's end"
                                                       : "more than a million cells");
    return lq_fail(LQ_FAILURE,
                   "line %" PRIu64 ": %zu cell%s, but the %s in line %" PRIu64 " has %zu",
                   line.number, scratch->count, scratch->count == 1 ? "" : "s",
                   layout->header ? "header" : "first row", layout->line, layout->columns);
}

void lq_clear_layout(lq_layout *layout)
{
    for (size_t i = 0; layout->names && i < layout->columns; i++)
        free(layout->names[i]);
    free(layout->names);
    free(layout->header);
    *layout = (lq_layout){0};
}
