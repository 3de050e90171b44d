#include "core/command.h"
#include "core/clash.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/output.h"
#include "core/processor.h"
#include "core/text.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 28 };

typedef struct {
    bool verbose, quiet, help, version;
} switches;

static lq_option *find_option(lq_option *options, const char *name, int letter)
{
    for (; options->name; options++)
        if ((name && strcmp(options->name, name) == 0) || (letter && options->letter == letter))
            return options;
    return NULL;
}

static size_t count_options(const lq_option *options)
{
    size_t count = 0;
    while (options && options[count].name)
        count++;
    return count;
}

/* The tool's own options, then the common ones that it does not replace. */
static lq_option *gather_options(lq_command *command, switches *on)
{
    static const char *const codecs[] = {"plain", "packed", NULL};
    const struct {
        unsigned needs;
        lq_option option;
    } common[] = {
        {0,
         {"output", 'o', "FILE", "write to FILE, atomically [standard output]",
          .text = &command->output, .unrecorded = true}},
        {LQ_USES_DEVICE,
         {"device", 0, "WHERE", "auto, cpu, gpu or gpu:N [$LQ_DEVICE, else auto]",
          .text = &command->device}},
        {LQ_USES_PRECISION,
         {"precision", 0, "NAME", "double or single [double]", .choice = &command->precision,
          .choices = lq_precision_names}},
        {LQ_USES_SEED, {"seed", 0, "N", "seed of the random numbers [0]", .count = &command->seed}},
        {LQ_USES_CODEC,
         {"codec", 0, "NAME", "packed or plain [packed into a file, else plain]",
          .choice = &command->codec, .choices = codecs, .unrecorded = true}},
        {LQ_USES_FIELDS,
         {"lattice", 'L', "XxYxZxT", "extents of a foreign file that gives none",
          .text = &command->lattice}},
        {LQ_USES_FIELDS,
         {"ensemble", 0, "NAME", "ensemble of foreign fields [from the file's name]",
          .text = &command->ensemble}},
        {LQ_USES_FIELDS,
         {"chain", 0, "NAME", "chain of foreign fields [from the file's name]",
          .text = &command->chain}},
        {LQ_USES_FIELDS,
         {"ignore-checksums", 0, NULL, "only warn when a foreign file fails its own checks",
          .flag = &command->ignore_checksums}},
        {0, {"verbose", 'v', NULL, "report devices and times", &on->verbose, .unrecorded = true}},
        {0, {"quiet", 'q', NULL, "no progress and no notices", &on->quiet, .unrecorded = true}},
        {0, {"help", 'h', NULL, "print this help", &on->help, .unrecorded = true}},
        {0, {"version", 0, NULL, "print the version", &on->version, .unrecorded = true}},
    };
    size_t count = count_options(command->options), common_count = sizeof common / sizeof *common;
    lq_option *all = lq_new((count + common_count + 1) * sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = command->options[i];
    for (size_t i = 0; i < common_count; i++) {
        lq_option option = common[i].option;
        if (find_option(all, option.name, option.letter))
            continue;
        if (common[i].needs & ~command->uses) {
            option.help = NULL;
            option.unrecorded = true;
        }
        all[count++] = option;
    }
    return all;
}

static lq_error refuse_option(int code, const char *word)
{
    if (code == ':')
        return lq_fail(LQ_USAGE, "option '%s' needs a value", word);
    if (optopt >= FIRST_LONG_CODE)
        return lq_fail(LQ_USAGE, "option '%s' takes no value", word);
    if (optopt)
        return lq_fail(LQ_USAGE, "unknown option '-%c'", optopt);
    return lq_fail(LQ_USAGE, "unknown or ambiguous option '%s'", word);
}

static lq_error parse_options(lq_option *options, int argc, char **argv)
{
    size_t count = count_options(options);
    struct option *names = lq_new((count + 1) * sizeof *names);
    char *letters = lq_format(":");
    for (size_t i = 0; i < count; i++) {
        names[i] = (struct option){options[i].name, options[i].argument != NULL, NULL,
                                   FIRST_LONG_CODE + (int)i};
        if (options[i].letter)
            lq_append(&letters, "%c%s", options[i].letter, options[i].argument ? ":" : "");
    }
    lq_error error = NULL;
    for (int code; !error && (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        lq_option *option = code >= FIRST_LONG_CODE ? &options[code - FIRST_LONG_CODE]
                                                    : find_option(options, NULL, code);
        error = option ? lq_option_parse(option, optarg) : refuse_option(code, argv[optind - 1]);
    }
    free(letters);
    free(names);
    return error;
}

static void print_help(const lq_command *command, FILE *file)
{
    fprintf(file, "Usage: %s [OPTION]...%s%s\n%s\n\n", command->name, command->operands ? " " : "",
            command->operands ? command->operands : "", command->summary);
    for (const lq_option *option = command->all_options; option->name; option++) {
        if (!option->help)
            continue;
        int width =
            option->letter ? fprintf(file, "  -%c, ", option->letter) : fprintf(file, "      ");
        width += fprintf(file, "--%s %s", option->name, option->argument ? option->argument : "");
        fprintf(file, "%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
    }
    if (command->notes)
        fprintf(file, "\n%s\n", command->notes);
    fprintf(file, "\nExample:\n  %s\n", command->example);
}

static lq_error describe(const lq_command *command, bool help)
{
    lq_output *output;
    LQ_TRY(lq_output_open(NULL, LQ_TEXT, &output));
    if (help)
        print_help(command, output->file);
    else
        fprintf(output->file, "%s %s\n", command->name, LQ_VERSION);
    return lq_output_close(output, NULL);
}

static lq_error take_operands(lq_command *command, char **operands)
{
    static const char *const standard_input[] = {"-", NULL};
    if (*operands && !command->operands)
        return lq_fail(LQ_USAGE, "unexpected argument '%s'", *operands);
    command->inputs = *operands ? (const char *const *)operands : standard_input;
    command->output = lq_output_path(command->output);
    for (const char *const *input = command->inputs; command->operands && *input; input++)
        LQ_TRY(lq_refuse_overwriting(command->output, *input));
    return NULL;
}

static lq_error check_processor(void)
{
    const char *missing = lq_missing_instruction_set();
    if (!missing)
        return NULL;
    return lq_fail(LQ_FAILURE,
                   "this build uses %s instructions, which this processor lacks; "
                   "build lq here, or with an older ARCH=",
                   missing);
}

static int report(const lq_command *command, lq_error error)
{
    lq_erase_progress();
    if (!error)
        return EXIT_SUCCESS;
    int status = (int)error->status;
    if (error->system_code == EPIPE)
        status = 128 + SIGPIPE; /* as if the signal had not been ignored */
    else if (error->status == LQ_USAGE)
        lq_message("%s (see %s --help)", error->message, command->name);
    else
        lq_message("%s", error->message);
    lq_error_free(error);
    return status;
}

int lq_command_main(lq_command *command, int argc, char **argv,
                    lq_error (*run)(lq_command *command, void *settings), void *settings)
{
    const char *device = getenv("LQ_DEVICE");
    command->device = device && *device ? device : "auto";
    command->codec = LQ_CODEC_AUTO;
    switches on = {0};
    command->all_options = gather_options(command, &on);
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit is then a write error, with its cause */

    lq_error error = parse_options(command->all_options, argc, argv);
    lq_set_verbosity(on.quiet ? LQ_QUIET : on.verbose ? LQ_VERBOSE : LQ_NORMAL);
    if (!error && (on.help || on.version)) {
        error = describe(command, on.help);
    } else {
        error = error ? error : check_processor();
        error = error ? error : take_operands(command, argv + optind);
        error = error ? error : run(command, settings);
    }

    for (lq_option *option = command->all_options; option->name; option++)
        if (option->list)
            free(*option->list);
    free(command->all_options);
    return report(command, error);
}

bool lq_command_given(const lq_command *command, const char *option_name)
{
    const lq_option *option = find_option(command->all_options, option_name, 0);
    return option && option->given;
}

void lq_command_omit(lq_command *command, const char *option_name)
{
    lq_option *option = find_option(command->all_options, option_name, 0);
    if (option)
        option->unrecorded = true;
}

char *lq_command_history(const lq_command *command)
{
    char *line = lq_format("%s %s", command->name, LQ_VERSION);
    for (const lq_option *option = command->all_options; option->name; option++)
        if (!option->unrecorded)
            lq_option_append(option, &line);
    return line;
}
