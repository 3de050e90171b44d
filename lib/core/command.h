/* A tool's command line, and its life from parsing to exit status. */
#ifndef LQ_CORE_COMMAND_H
#define LQ_CORE_COMMAND_H

#include "core/option.h"
#include "core/precision.h"

#define LQ_VERSION "0.3.0"

/* Every tool accepts the common options, so that a script can give one set to each stage. A tool
 * names those that affect it, and only they appear in its help and its history. */
enum {
    LQ_USES_DEVICE = 1 << 0,
    LQ_USES_PRECISION = 1 << 1,
    LQ_USES_SEED = 1 << 2,
    LQ_USES_CODEC = 1 << 3,
    LQ_USES_FIELDS = 1 << 4, /* reads fields: -L, --ensemble, --chain, --ignore-checksums */
};

typedef enum { LQ_CODEC_AUTO = -1, LQ_CODEC_PLAIN, LQ_CODEC_PACKED } lq_codec_choice;

typedef struct {
    /* Given by the tool. Its own option replaces a common one of the same name or letter. */
    const char *name, *summary;
    const char *operands; /* "[FILE]...", or NULL if it takes none */
    const char *notes;    /* further lines of help, or NULL */
    const char *example;
    lq_option *options;
    unsigned uses;

    /* Filled in by parsing. A tool may settle a default here before it asks for the history. */
    const char *const *inputs; /* NULL-terminated; "-" alone if none was named */
    const char *output;        /* NULL for standard output */
    const char *device;        /* --device, else $LQ_DEVICE, else "auto" */
    int precision;             /* an lq_precision */
    int codec;                 /* an lq_codec_choice */
    uint64_t seed;
    const char *lattice, *ensemble, *chain; /* or NULL */
    bool ignore_checksums;

    lq_option *all_options; /* private */
} lq_command;

/* The whole of a tool's main: parses, answers --help and --version, calls `run`, reports its
 * error, and returns the exit status. Refuses an -o that names one of the inputs. */
int lq_command_main(lq_command *command, int argc, char **argv,
                    lq_error (*run)(lq_command *command, void *settings), void *settings);

bool lq_command_given(const lq_command *command, const char *option_name);

/* Leaves an option that has no effect on this run out of the history. */
void lq_command_omit(lq_command *command, const char *option_name);

/* The tool's name, version and effective options, on one line that the caller frees. */
char *lq_command_history(const lq_command *command);

#endif
