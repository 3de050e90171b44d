#include "plot/gnuplot.h"

#include "core/log.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

/* Files in memory stand for its three streams: it does not check its own writes. */
static lq_error run_gnuplot(FILE *const *streams, int *status)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    char program[] = "gnuplot", no_dot_files[] = "--default-settings", input[] = "/dev/stdin";
    pid_t child;
    errno = posix_spawnp(&child, program, &actions, NULL,
                         (char *[]){program, no_dot_files, input, NULL}, environ);
    lq_error error =
        errno ? lq_fail_errno("cannot start gnuplot (-o FILE.gp does not need it)") : NULL;
    posix_spawn_file_actions_destroy(&actions);
    if (!error && waitpid(child, status, 0) < 0)
        return lq_fail_errno("cannot wait for gnuplot");
    return error;
}

static lq_error pass_on_messages(FILE *messages, int status)
{
    char line[400], last[sizeof line] = "no message";
    while (fgets(line, sizeof line, messages)) {
        line[strcspn(line, "\n")] = '\0';
        if (!line[strspn(line, " \t^")])
            continue;
        lq_detail("gnuplot: %s", line);
        memcpy(last, line, sizeof line);
    }
    return status == 0 ? NULL : lq_fail(LQ_FAILURE, "gnuplot failed: %s", last);
}

static void copy_bytes(FILE *from, FILE *to)
{
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, from)) > 0;)
        fwrite(block, 1, size, to);
}

/* Without the blanks that pad each line, and with no two empty lines in a row. */
static void copy_text(FILE *from, FILE *to)
{
    char *line = NULL;
    size_t room = 0;
    bool started = false, gap = false;
    for (ssize_t length; (length = getline(&line, &room, from)) > 0;) {
        while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\n'))
            length--;
        if (length > 0)
            fprintf(to, "%s%.*s\n", gap ? "\n" : "", (int)length, line);
        started |= length > 0;
        gap = started && length == 0;
    }
    free(line);
}

static lq_error draw_through(FILE *const *streams, const lq_figure *figure,
                             const lq_plot_options *options, lq_output *output)
{
    lq_write_script(figure, options, streams[0]);
    if (fseek(streams[0], 0, SEEK_SET) != 0 || ferror(streams[0]))
        return lq_fail_errno("cannot hold the script for gnuplot");
    int status = 0;
    LQ_TRY(run_gnuplot(streams, &status));
    rewind(streams[1]);
    rewind(streams[2]);
    LQ_TRY(pass_on_messages(streams[2], status));
    (options->format == LQ_PLOT_TEXT ? copy_text : copy_bytes)(streams[1], output->file);
    return lq_output_flush(output);
}

lq_error lq_draw(const lq_figure *figure, const lq_plot_options *options, lq_output *output)
{
    if (options->format == LQ_PLOT_SCRIPT) {
        lq_write_script(figure, options, output->file);
        return lq_output_flush(output);
    }
    FILE *streams[STREAMS];
    int opened = 0;
    while (opened < STREAMS &&
           (streams[opened] = fdopen(memfd_create("gnuplot", MFD_CLOEXEC), "w+")))
        opened++;
    lq_error error = opened == STREAMS ? draw_through(streams, figure, options, output)
                                       : lq_fail_errno("cannot make files for gnuplot");
    while (opened > 0)
        fclose(streams[--opened]);
    return error;
}
