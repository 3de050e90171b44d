#include "core/command.h"
#include "core/text.h"
#include "plot/gnuplot.h"
#include "plot/read.h"

#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>

static const char *const formats[] = {"txt", "svg", "png", "pdf", "gp", NULL};

typedef struct {
    lq_plot_options options;
    const char *x_column, *range;
    bool partial;
    lq_figure figure;
    lq_output *output;
} job;

static lq_error choose_format(const char *output, int *format)
{
    const char *ending = output ? strrchr(basename(output), '.') : NULL;
    for (int i = 0; *format < 0 && formats[i]; i++)
        if (!ending || strcasecmp(ending + 1, formats[i]) == 0)
            *format = i;
    if (*format < 0)
        return lq_fail(LQ_USAGE, "%s: the name must end in .svg, .png, .pdf, .txt or .gp", output);
    return NULL;
}

static lq_error draw(const lq_command *command, job *plot)
{
    lq_plot_options *options = &plot->options;
    LQ_TRY(choose_format(command->output, &options->format));
    LQ_TRY(lq_parse_range(plot->range, &options->view.range));
    bool binary = options->format == LQ_PLOT_PNG || options->format == LQ_PLOT_PDF;
    LQ_TRY(lq_output_open(command->output, binary ? LQ_BINARY : LQ_TEXT, &plot->output));
    struct winsize window;
    if (ioctl(fileno(plot->output->file), TIOCGWINSZ, &window) == 0 && window.ws_col >= 40)
        options->text_columns = window.ws_col > 140 ? 140 : window.ws_col - 1;
    LQ_TRY(lq_read_figure(command->inputs, plot->partial, plot->x_column, &plot->figure));
    LQ_TRY(lq_finish_figure(&plot->figure, &options->view));
    return lq_draw(&plot->figure, options, plot->output);
}

static lq_error run(lq_command *command, void *argument)
{
    job *plot = argument;
    lq_error error = draw(command, plot);
    lq_clear_figure(&plot->figure);
    return lq_output_close(plot->output, error);
}

int main(int argc, char **argv)
{
    job plot = {.options = {.format = -1, .text_columns = 79}};
    lq_plot_options *options = &plot.options;
    lq_command command = {
        .name = "lq-plot",
        .summary = "Draw histories, means with error bars, and fits, through gnuplot.",
        .operands = "[FILE]...",
        .example = "lq-gen -n 100 | lq-measure | lq-plot --observable plaquette -o history.svg",
        .options =
            (lq_option[]){
                {"observable", 0, "NAME", "draw this one; may be repeated [all]",
                 .list = &options->view.observables},
                {"range", 0, "A:B", "the x to draw, both ends included [all]", .text = &plot.range},
                {"x-column", 'x', "COLUMN", "the x of a wide table [config, beta, ..., or the row]",
                 .text = &plot.x_column},
                {"log-x", 0, NULL, "a logarithmic x axis", .flag = &options->view.log_x},
                {"log-y", 0, NULL, "a logarithmic y axis", .flag = &options->view.log_y},
                {"title", 0, "TEXT", "above the figure [the ensemble]", .text = &options->title},
                {"x-label", 0, "TEXT", "of the x axis", .text = &options->x_label},
                {"y-label", 0, "TEXT", "of the y axis [the observable]", .text = &options->y_label},
                {"format", 0, "NAME", "txt, svg, png, pdf or gp [the ending of -o, else txt]",
                 .choice = &options->format, .choices = formats},
                {"partial", 0, NULL, "accept a table whose tool did not finish",
                 .flag = &plot.partial},
                {0},
            },
    };
    return lq_command_main(&command, argc, argv, run, &plot);
}
