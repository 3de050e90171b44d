#include "core/output.h"

#include "core/memory.h"
#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SYNC_SIZE = 8 << 20 };
enum { PIPE_SIZE = 1 << 20 }; /* the most that Linux gives without privilege */

/* The temporary files to remove if the process is cut short. One thread at a time changes it. */
static lq_output *volatile drafts;

static void remove_drafts(void)
{
    for (const lq_output *output = drafts; output; output = output->next_draft)
        unlink(output->draft);
}

/* The handler stays until the files are gone: timeout(1) and batch systems signal twice. */
static void remove_drafts_and_die(int signal_number)
{
    remove_drafts();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void watch_draft(lq_output *output)
{
    static bool watching;
    if (!watching) {
        const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
        struct sigaction old, new = {.sa_handler = remove_drafts_and_die};
        for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
            if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
                sigaction(signals[i], &new, NULL);
        atexit(remove_drafts);
        watching = true;
    }
    output->next_draft = drafts;
    drafts = output;
}

static void forget_draft(const lq_output *output)
{
    lq_output *volatile *link = &drafts;
    while (*link && *link != output)
        link = &(*link)->next_draft;
    if (*link)
        *link = output->next_draft;
}

static lq_error open_temporary(lq_output *output, int *descriptor)
{
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    for (unsigned attempt = 0;; attempt++) {
        char *draft = lq_format("%.*s.lq-%d-%u", folder_length, output->path, getpid(), attempt);
        *descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*descriptor >= 0) {
            output->draft = draft;
            watch_draft(output);
            return NULL;
        }
        free(draft);
        if (errno != EEXIST)
            return lq_fail_errno("cannot write %s", output->name);
    }
}

static lq_error open_part(lq_output *output, int *descriptor)
{
    char *draft = lq_format("%s.part", output->path);
    lq_error error = NULL;
    *descriptor = open(draft, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*descriptor < 0) {
        error = lq_fail_errno("cannot write %s", draft);
    } else if (flock(*descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        error = lq_fail(LQ_FAILURE, "%s is being written by another process", draft);
        close(*descriptor);
    }
    if (error)
        free(draft);
    else
        output->draft = draft;
    output->resumable = !error;
    return error;
}

/* The descriptor that a name such as /dev/stderr or /dev/fd/3 stands for, or -1. */
static int named_descriptor(const char *name)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr", NULL};
    static const char folder[] = "/dev/fd/";
    uint64_t number;
    if (strncmp(name, folder, strlen(folder)) == 0 &&
        lq_parse_unsigned(name + strlen(folder), &number) && number <= INT_MAX)
        return (int)number;
    return lq_find_name(standard, name);
}

/* What this process opened itself is marked to close on exec. */
static bool inherited_for_writing(int descriptor)
{
    return fcntl(descriptor, F_GETFD) == 0 && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

static lq_error open_named(lq_output *output, bool resumable)
{
    struct stat old;
    bool exists = stat(output->name, &old) == 0;
    int descriptor, inherited = named_descriptor(output->name);
    if (inherited >= 0 && !inherited_for_writing(inherited))
        return lq_fail(LQ_FAILURE, "cannot write %s: it is not open for writing", output->name);
    if (inherited >= 0 || (exists && !S_ISREG(old.st_mode))) {
        /* The file behind a descriptor, such as a batch job's log, is not ours to replace. */
        descriptor = inherited >= 0 ? fcntl(inherited, F_DUPFD_CLOEXEC, 0)
                                    : open(output->name, O_WRONLY | O_CLOEXEC);
        if (descriptor < 0)
            return lq_fail_errno("cannot write %s", output->name);
    } else {
        if (!exists && lstat(output->name, &old) == 0)
            return lq_fail(LQ_FAILURE, "cannot write %s: it is a link that leads nowhere",
                           output->name);
        /* A link keeps pointing at the file, and a write-protected file stays protected. */
        output->path = exists ? realpath(output->name, NULL) : lq_format("%s", output->name);
        if (!output->path || (exists && access(output->path, W_OK) != 0))
            return lq_fail_errno("cannot write %s", output->name);
        LQ_TRY(resumable ? open_part(output, &descriptor) : open_temporary(output, &descriptor));
        if (exists)
            fchmod(descriptor, old.st_mode & ACCESSPERMS);
    }
    output->file = lq_allocated(fdopen(descriptor, output->resumable ? "r+" : "w"));
    return NULL;
}

static lq_error suit_content(lq_output *output, lq_content content)
{
    struct stat status;
    int descriptor = fileno(output->file);
    if (fstat(descriptor, &status) != 0)
        return lq_fail_errno("cannot write %s", output->name);
    output->regular = S_ISREG(status.st_mode);
    output->is_pipe = S_ISFIFO(status.st_mode);
    if (content == LQ_BINARY && isatty(descriptor))
        return lq_fail(LQ_USAGE, "binary data is not written to a terminal; use -o FILE or a pipe");
    if (content == LQ_BINARY && output->is_pipe)
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    return NULL;
}

static lq_error open_output(const char *path, lq_content content, bool resumable,
                            lq_output **opened)
{
    lq_output *output = lq_new(sizeof *output);
    output->name = lq_format("%s", path ? path : "standard output");
    output->file = path ? NULL : stdout;
    lq_error error = path ? open_named(output, resumable) : NULL;
    error = error ? error : suit_content(output, content);
    *opened = error ? NULL : output;
    return error ? lq_output_close(output, error) : NULL;
}

lq_error lq_output_open(const char *path, lq_content content, lq_output **output)
{
    return open_output(path, content, false, output);
}

lq_error lq_output_open_resumable(const char *path, lq_content content, lq_output **output)
{
    return open_output(path, content, true, output);
}

lq_error lq_output_keep(lq_output *output, uint64_t size)
{
    if (fseeko(output->file, (off_t)size, SEEK_SET) != 0 ||
        ftruncate(fileno(output->file), (off_t)size) != 0)
        return lq_fail_errno("cannot write %s", output->draft);
    return NULL;
}

lq_error lq_output_write(lq_output *output, const void *bytes, size_t size)
{
    if (size > 0 && fwrite(bytes, size, 1, output->file) != 1)
        return lq_fail_errno("cannot write %s", output->name);
    /* The disk starts early, so that little is left to wait for when the file is closed. */
    if (output->draft && (output->unsynced += size) >= SYNC_SIZE) {
        sync_file_range(fileno(output->file), 0, 0, SYNC_FILE_RANGE_WRITE);
        output->unsynced = 0;
    }
    return NULL;
}

lq_error lq_output_give(lq_output *output, void *bytes, size_t size)
{
    LQ_TRY(lq_output_flush(output));
    /* Containers may forbid the call. Any other failure shows again in the write. */
    struct iovec rest = {bytes, size};
    for (ssize_t count; rest.iov_len && (count = vmsplice(fileno(output->file), &rest, 1, 0)) > 0;)
        rest = (struct iovec){(char *)rest.iov_base + count, rest.iov_len - (size_t)count};
    return lq_output_write(output, rest.iov_base, rest.iov_len);
}

lq_error lq_output_flush(lq_output *output)
{
    if (fflush(output->file) != 0 || ferror(output->file))
        return lq_fail_errno("cannot write %s", output->name);
    return NULL;
}

static lq_error publish(lq_output *output)
{
    LQ_TRY(lq_output_flush(output));
    if (output->draft && (fsync(fileno(output->file)) != 0 || rename(output->draft, output->path)))
        return lq_fail_errno("cannot write %s", output->name);
    return NULL;
}

static bool worth_keeping(const lq_output *output)
{
    struct stat status;
    return output->resumable && fstat(fileno(output->file), &status) == 0 && status.st_size > 0;
}

lq_error lq_output_close(lq_output *output, lq_error error)
{
    if (!output)
        return error;
    error = error ? error : publish(output);
    if (error && output->draft && !worth_keeping(output))
        unlink(output->draft);
    forget_draft(output);
    if (output->file && fclose(output->file) != 0 && !error)
        error = lq_fail_errno("cannot write %s", output->name);
    free(output->draft);
    free(output->path);
    free((char *)output->name);
    free(output);
    return error;
}

const char *lq_output_path(const char *name)
{
    return name && strcmp(name, "-") == 0 ? NULL : name;
}
