#include "table/sheet.h"

#include "core/memory.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int before, after; /* the point; text lies wholly after it */
    int total;
} width;

void lq_sheet_add(lq_sheet *sheet, char *text)
{
    sheet->cells = lq_reach(sheet->cells, &sheet->room, sheet->count, sizeof *sheet->cells);
    sheet->cells[sheet->count++] = lq_printable(text);
    free(text);
}

int lq_characters_in(const char *text)
{
    int characters = 0;
    for (const char *c = text; *c; c++)
        characters += (*c & 0xC0) != 0x80;
    return characters;
}

static width width_of(const char *text, bool is_number)
{
    int characters = lq_characters_in(text);
    int before = is_number ? (int)strcspn(text, ".(e") : 0;
    return (width){before, characters - before, characters};
}

static width column_width(const lq_sheet *sheet, size_t column)
{
    width most = {0};
    for (size_t i = sheet->columns + column; i < sheet->count; i += sheet->columns) {
        width own = width_of(sheet->cells[i], column > 0);
        most.before = own.before > most.before ? own.before : most.before;
        most.after = own.after > most.after ? own.after : most.after;
    }
    int cells = most.before + most.after, header = width_of(sheet->cells[column], false).total;
    most.total = cells > 0 && header > cells ? header : cells;
    return most;
}

void lq_sheet_print(lq_sheet *sheet, const char *title, FILE *file)
{
    char *heading = lq_printable(title ? title : "");
    fprintf(file, "%s%s", heading, title ? "\n" : "");
    free(heading);
    width *widths = lq_new(sheet->columns * sizeof *widths);
    for (size_t i = 0; i < sheet->columns; i++)
        widths[i] = column_width(sheet, i);
    int blanks = 0;
    for (size_t i = 0, place = 0; i < sheet->count; i++) {
        bool in_header = i < sheet->columns;
        width column = widths[place], own = width_of(sheet->cells[i], place > 0 && !in_header);
        int indent = place == 0  ? 0
                     : in_header ? (column.total - own.total + 1) / 2
                                 : column.total - column.after - own.before;
        if (column.total > 0 && own.total > 0) {
            fprintf(file, "%*s%s", blanks + indent, "", sheet->cells[i]);
            blanks = -indent - own.total;
        }
        blanks += column.total > 0 ? column.total + 3 : 0;
        if (++place == sheet->columns) {
            place = 0;
            putc('\n', file);
            blanks = 0;
        }
        free(sheet->cells[i]);
    }
    free(widths);
    free(sheet->cells);
    *sheet = (lq_sheet){.columns = sheet->columns};
}

char *lq_with_error(double value, double error)
{
    if (isnan(value))
        return lq_format("NA");
    if (!(error > 1e-300))
        return isnan(error) ? lq_format("%.6g", value) : lq_format("%.15g(0)", value);
    int last = (int)floor(log10(error / 1.95)); /* the place of the last digit shown */
    double digits = round(error / pow(10, last));
    int size = (int)floor(log10(fmax(fabs(value), error)));
    int power = size < -4 || last > 3 ? size : 0, decimals = power - last;
    double shown = value / pow(10, power), unit = pow(10, -decimals);
    if (decimals < 0 || fabs(shown) < unit / 2)
        shown = round(shown / unit) * unit + 0.0; /* not -0 */
    char *text = lq_format("%.*f", decimals > 0 ? decimals : 0, shown);
    if (digits * unit >= 1)
        lq_append(&text, "(%.*f)", decimals > 0 ? decimals : 0, digits * unit);
    else
        lq_append(&text, "(%.0f)", digits);
    if (power)
        lq_append(&text, "e%d", power);
    return text;
}
