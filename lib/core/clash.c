#include "core/clash.h"

#include "core/output.h"
#include "core/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool look_at(const char *name, int standard, struct stat *status)
{
    return (lq_output_path(name) ? stat(name, status) : fstat(standard, status)) == 0;
}

static char *identity_of(const struct stat *status, const char *entry)
{
    return lq_format("%ju %ju %s", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino, entry);
}

char *lq_input_identity(const char *name)
{
    struct stat status;
    bool found = look_at(name, STDIN_FILENO, &status) && S_ISREG(status.st_mode);
    return found ? identity_of(&status, "") : NULL;
}

/* The file or pipe behind an output, or the folder and the name that a new file will have. */
static char *output_identity(const char *name)
{
    struct stat status;
    if (look_at(name, STDOUT_FILENO, &status))
        return S_ISCHR(status.st_mode) && lq_output_path(name) ? NULL : identity_of(&status, "");
    if (!name)
        return NULL;
    char *folder = lq_format("%s", name), *file = lq_format("%s", name);
    char *text = stat(dirname(folder), &status) == 0 ? identity_of(&status, basename(file)) : NULL;
    free(file);
    free(folder);
    return text;
}

/* Frees both. */
static bool are_same(char *a, char *b)
{
    bool same = a && b && strcmp(a, b) == 0;
    free(a);
    free(b);
    return same;
}

lq_error lq_refuse_overwriting(const char *output, const char *input)
{
    if (input && are_same(output_identity(output), lq_input_identity(input)))
        return lq_fail(LQ_USAGE, "%s is both an input and an output", output ? output : input);
    return NULL;
}

lq_error lq_refuse_clashes(const char *const *outputs, int count, const char *const *inputs)
{
    for (int i = 0; i < count; i++) {
        for (const char *const *input = inputs; outputs[i] && *input; input++)
            LQ_TRY(lq_refuse_overwriting(lq_output_path(outputs[i]), *input));
        for (int j = 0; outputs[i] && j < i; j++)
            if (outputs[j] && are_same(output_identity(outputs[i]), output_identity(outputs[j])))
                return lq_fail(LQ_USAGE, "two outputs would both go to %s",
                               lq_output_path(outputs[i]) ? outputs[i] : "standard output");
    }
    return NULL;
}
