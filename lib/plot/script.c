#include "plot/script.h"

#include "core/text.h"
#include "plot/legend.h"
#include "stats/names.h"
#include "table/sheet.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_TICKS "nomirror out scale 0.5,0"

enum { MOST_LINE_MARKS = 4000, TEXT_ROWS = 22 };

/* Okabe and Ito's, which people with colour blindness can tell apart. */
static const char *const colours[] = {"0072B2", "D55E00", "009E73", "CC79A7",
                                      "E69F00", "56B4E9", "000000", "999999"};
static const int symbols[] = {7, 5, 9, 13, 11};

typedef struct {
    FILE *file;
    const lq_plot_options *options;
    bool is_text;
} writer;

/* Within double quotes, with an octal escape for all that could mean something to gnuplot. Its
 * escapes that start with 0 take four digits. */
static void put_string(writer w, const char *before, const char *text, const char *after)
{
    char *printable = lq_printable(text);
    fprintf(w.file, "%s\"", before);
    for (const unsigned char *c = (unsigned char *)printable; *c; c++)
        fprintf(w.file, isalnum(*c) || strchr(" _=,.()[]+-", *c) ? "%c" : "\\0%03o", *c);
    fprintf(w.file, "\"%s", after);
    free(printable);
}

static void include(lq_range *r, double value, bool logarithmic)
{
    if (!logarithmic || value > 0)
        *r = (lq_range){fmin(r->low, value), fmax(r->high, value)};
}

/* Over a few decades, or less than one, the powers of ten are too few to read the axis by. */
static void put_logarithmic_ticks(writer w, char axis, double low, double high)
{
    double decades = log10(high) - log10(low), step = pow(10, floor(log10((high - low) / 3)));
    step *= high - low > 15 * step ? 5 : high - low > 6 * step ? 2 : 1;
    fprintf(w.file, "unset %ctics\nset %ctics %s log\n", axis, axis, w.is_text ? TEXT_TICKS : "");
    for (int i = 0; decades < 1 && i < 8; i++)
        fprintf(w.file, "set %ctics add (%.12e)\n", axis, (ceil(low / step) + i) * step);
    for (int i = 0, power = (int)floor(log10(low)); decades >= 1 && decades < 3 && i < 4; i++)
        fprintf(w.file, "set %ctics add (1e%d, 2e%d, 5e%d)\n", axis, power + i, power + i,
                power + i);
}

static void put_range(writer w, char axis, lq_range r, double margin, bool logarithmic)
{
    if (logarithmic)
        r = (lq_range){log(r.low), log(r.high)};
    double size = fmax(fabs(r.low), fabs(r.high)), width = r.high - r.low;
    double pad = width > 1e-13 * size ? margin * width : size > 0 ? 0.1 * size : 1;
    r = (lq_range){r.low - pad, r.high + pad};
    fprintf(w.file, "set %crange [%.17e:%.17e]\n", axis, logarithmic ? exp(r.low) : r.low,
            logarithmic ? exp(r.high) : r.high);
    if (logarithmic)
        put_logarithmic_ticks(w, axis, exp(r.low), exp(r.high));
}

static bool is_side_by_side(const lq_panel *panel)
{
    return !*panel->entries->trace->title.x_label;
}

/* Means that stand side by side have their values for ticks. */
static void put_value_ticks(writer w, const lq_panel *panel)
{
    for (size_t i = 0; i < panel->count; i++) {
        const lq_mark *mark = panel->entries[i].trace->marks;
        char *text = lq_with_error(mark->y, mark->error);
        put_string(w, i ? ", " : "set xtics (", text, "");
        fprintf(w.file, " %.17g", mark->x);
        free(text);
    }
    fputs(")\n", w.file);
}

static void put_axes(writer w, const lq_panel *panel)
{
    const lq_plot_options *o = w.options;
    lq_range x = {INFINITY, -INFINITY}, y = x;
    for (size_t i = 0; i < panel->count; i++) {
        const lq_trace *trace = panel->entries[i].trace;
        for (const lq_mark *mark = trace->marks; mark < trace->marks + trace->count; mark++) {
            include(&x, mark->x, o->view.log_x);
            for (int side = -1; side <= 1; side++)
                include(&y, mark->y + (side ? side * mark->error : 0), o->view.log_y);
        }
    }
    fputs("set xtics autofreq\n", w.file);
    put_range(w, 'x', x, is_side_by_side(panel) ? 0.5 : 0.02, o->view.log_x);
    put_range(w, 'y', y, 0.06, o->view.log_y);
    if (is_side_by_side(panel))
        put_value_ticks(w, panel);
    const char *x_label =
        is_side_by_side(panel) ? "mean and error" : panel->entries->trace->title.x_label;
    put_string(w, "set xlabel ", o->x_label ? o->x_label : x_label, "\n");
    const char *y_label = o->y_label ? o->y_label : panel->y_label;
    /* Text cannot be turned upright, so there the name goes above. */
    char *above = w.is_text ? lq_join_name(y_label, panel->title, "") : NULL;
    put_string(w, "set ylabel ", above ? "" : y_label, "\n");
    put_string(w, "set title ", above ? above : panel->title, " offset 0,-0.5\n");
    free(above);
    fprintf(w.file, panel->labelled ? "set key %s Left reverse samplen 2\n" : "unset key\n",
            w.is_text       ? "below"
            : *panel->title ? "below height 1"
                            : "above");
}

static void put_style(writer w, const lq_entry *entry)
{
    const lq_trace *trace = entry->trace;
    lq_trace_style style = trace->title.style;
    bool few = trace->count <= 40, joined = style == LQ_LINE || style == LQ_FITTED_CURVE;
    const char *with = style == LQ_ERROR_BARS           ? "yerrorbars"
                       : !joined || (w.is_text && !few) ? "points"
                       : few                            ? "linespoints"
                                                        : "lines";
    fprintf(w.file, "'-' with %s", with);
    if (w.is_text)
        fprintf(w.file, " linetype %d", style == LQ_ERROR_BARS ? -1 : 0);
    else
        fprintf(w.file, " linecolor rgb '#%s' linewidth %g",
                colours[entry->colour % (sizeof colours / sizeof *colours)],
                style == LQ_FITTED_CURVE ? 1.5 : 1);
    if (strcmp(with, "lines") != 0 && w.is_text)
        fprintf(w.file, " pointtype '%c'",
                style == LQ_FITTED_CURVE ? '.' : "*ox#@%&$"[entry->colour % 8]);
    else if (strcmp(with, "lines") != 0)
        fprintf(w.file, " pointtype %d pointsize %g",
                symbols[entry->colour % (sizeof symbols / sizeof *symbols)], few ? 0.55 : 0.3);
    put_string(w, " title ", trace->note ? trace->note : entry->label, "");
}

static void put_mark(writer w, const lq_mark *mark, bool with_error)
{
    fprintf(w.file, "%.15g %.17g", mark->x, mark->y);
    fprintf(w.file, with_error ? " %.6g\n" : "\n", isnan(mark->error) ? 0 : mark->error);
}

/* Of a long line, only the lowest and highest mark of each stretch, which look the same. */
static void put_marks(writer w, const lq_trace *trace)
{
    bool is_line = trace->title.style == LQ_LINE, with_error = trace->title.style == LQ_ERROR_BARS;
    const lq_mark *end = trace->marks + trace->count;
    for (const lq_mark *mark = trace->marks, *line_end = mark; mark < end; mark = line_end) {
        while (line_end < end && lq_on_one_line(mark, line_end))
            line_end++;
        ptrdiff_t stretch = is_line ? 1 + (line_end - mark) / MOST_LINE_MARKS * 2 : 1;
        while (mark < line_end) {
            const lq_mark *low = mark, *high = mark;
            for (const lq_mark *first = mark; mark < line_end && mark - first < stretch; mark++) {
                low = mark->y < low->y ? mark : low;
                high = mark->y > high->y ? mark : high;
            }
            put_mark(w, low < high ? low : high, with_error);
            if (low != high)
                put_mark(w, low < high ? high : low, with_error);
        }
        putc('\n', w.file);
    }
    fputs("e\n", w.file);
}

static void put_panel(writer w, const lq_panel *panel)
{
    put_axes(w, panel);
    for (size_t i = 0; i < panel->count; i++) {
        fputs(i ? ", \\\n    " : "plot ", w.file);
        put_style(w, &panel->entries[i]);
    }
    putc('\n', w.file);
    for (size_t i = 0; i < panel->count; i++)
        put_marks(w, panel->entries[i].trace);
}

/* The lines that the longest legend takes, which the panels must not lose. */
static size_t legend_lines(const lq_page *page)
{
    size_t most = 0;
    for (const lq_panel *panel = page->panels; panel < page->panels + page->count; panel++) {
        size_t abreast = panel->widest_label > 22 ? 1 : 60 / (panel->widest_label + 8);
        size_t lines = (panel->labelled + abreast - 1) / abreast;
        most = lines > most ? lines : most;
    }
    return most;
}

static void put_terminal(writer w, size_t rows, size_t columns, size_t legend)
{
    size_t width = (columns > 1 ? 560 : 720) * columns,
           height = ((rows > 1 ? 340 : 450) + 16 * legend) * rows + 30;
    if (w.is_text)
        fprintf(w.file, "set terminal dumb nofeed size %d,%d\n", w.options->text_columns,
                TEXT_ROWS + (int)legend);
    else if (w.options->format == LQ_PLOT_SVG)
        fprintf(w.file, "set terminal svg size %zu,%zu font 'sans,13' background 'white'\n", width,
                height);
    else if (w.options->format == LQ_PLOT_PNG)
        fprintf(w.file,
                "set terminal pngcairo size %zu,%zu font 'sans,10' fontscale 1.5 linewidth 1.5 "
                "pointscale 2\n",
                3 * width / 2, 3 * height / 2);
    else if (w.options->format == LQ_PLOT_PDF)
        fprintf(w.file, "set terminal pdfcairo size %.2fin,%.2fin font 'sans,12' pointscale 0.7\n",
                (double)width / 120, (double)height / 120);
}

void lq_write_script(const lq_figure *figure, const lq_plot_options *options, FILE *script)
{
    writer w = {script, options, options->format == LQ_PLOT_TEXT};
    lq_page page = lq_lay_out(figure);
    size_t columns = page.count > 8 ? 3 : page.count > 1 ? 2 : 1;
    size_t rows = (page.count + columns - 1) / columns;
    fputs("set encoding utf8\n", script);
    put_terminal(w, rows, columns, legend_lines(&page));
    fputs("set termoption noenhanced\nset pointintervalbox 0.001\nset format xy '%.12g'\n", script);
    fputs(w.is_text
              ? "set border 3\nset tics " TEXT_TICKS "\nset errorbars 0\n"
              : "set grid linecolor rgb '#E4E4E4' linetype 1 linewidth 0.5\nset errorbars 0.6\n",
          script);
    fprintf(script, "%s%s", options->view.log_x ? "set logscale x\n" : "",
            options->view.log_y ? "set logscale y\n" : "");
    const char *title = options->title ? options->title : page.title;
    if (w.is_text && *title)
        put_string(w, "set print '-'\nprint ", title, "\n");
    if (!w.is_text) {
        fprintf(script, "set multiplot layout %zu,%zu", rows, columns);
        put_string(w, " title ", title, "\n");
    }
    for (size_t i = 0; i < page.count; i++)
        put_panel(w, &page.panels[i]);
    fputs(w.is_text ? "" : "unset multiplot\n", script);
    lq_clear_page(&page);
}
