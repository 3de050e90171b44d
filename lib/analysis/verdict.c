#include "analysis/verdict.h"

#include "core/memory.h"
#include "core/text.h"
#include "table/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 6 };
typedef char *shown_row[COLUMNS];

/* An exact result has the error 0, as a published one must. */
static double error_of(const lq_quote *result)
{
    return isnan(result->error) && !isnan(result->value) ? 0 : result->error;
}

void lq_write_comparison(const lq_comparison *comparison, lq_table *table)
{
    lq_table_header(table,
                    (const char *const[]){"quantity", "observable", "value", "error", "published",
                                          "published_error", "pull", "source", NULL});
    for (const lq_pair *p = comparison->pairs; p < comparison->pairs + comparison->count; p++) {
        lq_table_text(table, p->quantity);
        lq_table_text(table, p->ours->full_name);
        lq_table_real(table, p->ours->value);
        lq_table_real(table, error_of(p->ours));
        lq_table_real(table, p->published);
        lq_table_real(table, p->published_error);
        lq_table_real(table, p->pull);
        lq_table_text(table, *p->source ? p->source : NULL);
        lq_table_end_row(table);
    }
}

static char *markdown_text(const char *text)
{
    char *printable = lq_printable(text), *escaped = lq_new(2 * strlen(printable) + 1);
    char *end = escaped;
    for (const char *c = printable; *c; *end++ = *c++)
        if (strchr("\\|<[*`&", *c))
            *end++ = '\\';
    free(printable);
    return escaped;
}

static char *number_text(double value, double error)
{
    return isnan(value) || error > 0 ? lq_with_error(value, error) : lq_format("%.10g", value);
}

static void fill_row(const lq_pair *pair, shown_row row)
{
    bool compared = !isnan(pair->published);
    row[0] = markdown_text(pair->quantity);
    row[1] = markdown_text(pair->ours->place);
    row[2] = number_text(pair->ours->value, pair->ours->error);
    row[3] = compared ? number_text(pair->published, pair->published_error) : markdown_text("");
    row[4] = compared ? lq_format(lq_disagrees(pair) ? "**%+.1f**" : "%+.1f", pair->pull)
                      : markdown_text("");
    row[5] = markdown_text(pair->source);
}

static void print_rows(shown_row *rows, size_t count, FILE *file)
{
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < COLUMNS; j++)
            if (lq_characters_in(rows[i][j]) > widths[j])
                widths[j] = lq_characters_in(rows[i][j]);
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            int blanks = j + 1 < COLUMNS ? widths[j] - lq_characters_in(rows[i][j]) : 0;
            fprintf(file, "| %s%*s ", rows[i][j], blanks, "");
            free(rows[i][j]);
        }
        fputs("|\n", file);
    }
}

static void print_verdict(const lq_comparison *comparison, FILE *file)
{
    size_t compared = 0, faults = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        compared += !isnan(comparison->pairs[i].published);
        faults += lq_disagrees(&comparison->pairs[i]);
    }
    if (compared == 0)
        fputs("\nThere is no value to compare these with.\n", file);
    else
        fprintf(file, "\n%s: %zu of %zu comparisons lie within %d standard errors.\n",
                faults ? "DISAGREEMENT" : "Agreement", compared - faults, compared,
                LQ_LARGEST_PULL);
}

void lq_show_comparison(const lq_comparison *comparison, FILE *file)
{
    static const char *const names[COLUMNS] = {"quantity",  "where", "ours",
                                               "published", "pull",  "source"};
    shown_row *rows = lq_new((comparison->count + 2) * sizeof *rows);
    for (int j = 0; j < COLUMNS; j++) {
        rows[0][j] = markdown_text(names[j]);
        rows[1][j] = markdown_text("---");
    }
    for (size_t i = 0; i < comparison->count; i++)
        fill_row(&comparison->pairs[i], rows[i + 2]);
    print_rows(rows, comparison->count + 2, file);
    free(rows);
    print_verdict(comparison, file);
}
