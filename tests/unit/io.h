/* What the unit tests of lib/io share. Each test runs in an empty folder. */
#ifndef LQ_TESTS_UNIT_IO_H
#define LQ_TESTS_UNIT_IO_H

#include "core/log.h"
#include "core/memory.h"
#include "io/reader.h"
#include "io/writer.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define succeeds(call)                                                                             \
    do {                                                                                           \
        lq_error failure = (call);                                                                 \
        if (failure) {                                                                             \
            fail_msg("%s", failure->message);                                                      \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

static inline void fails_with(const char *text, lq_error error)
{
    if (!error || error->status != LQ_FAILURE || !strstr(error->message, text))
        fail_msg("expected '%s', got '%s'", text, error ? error->message : "success");
    lq_error_free(error);
}

/* SplitMix64 */
static inline uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

typedef struct {
    uint8_t *bytes;
    size_t size;
} contents;

static inline contents load_file(const char *path)
{
    FILE *file = lq_allocated(fopen(path, "r"));
    fseek(file, 0, SEEK_END);
    contents loaded = {.size = (size_t)ftell(file)};
    loaded.bytes = lq_new(loaded.size + 1);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(loaded.bytes, 1, loaded.size, file), loaded.size);
    fclose(file);
    return loaded;
}

static inline void save_file(const char *path, const void *bytes, size_t size)
{
    unlink(path); /* some file systems flush a file that is written over */
    FILE *file = lq_allocated(fopen(path, "w"));
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static inline void assert_file_holds(const char *path, contents expected)
{
    contents file = load_file(path);
    assert_int_equal(file.size, expected.size);
    assert_memory_equal(file.bytes, expected.bytes, file.size);
    free(file.bytes);
}

static inline lq_error pass_on(void *writer, lq_record *record, const lq_place *place, bool *enough)
{
    (void)place, (void)enough;
    return lq_writer_put(writer, record);
}

/* As lq-select does. */
static inline lq_error pass_file(const char *from, const char *to)
{
    lq_writer *writer;
    const lq_command command = {.inputs = (const char *[]){from, NULL}};
    succeeds(lq_writer_open(to, LQ_CODEC_PLAIN, &writer));
    return lq_writer_close(writer,
                           lq_for_each_record(&command, LQ_READ_IN_PASSING, pass_on, writer));
}

static inline int enter_scratch(void **state)
{
    char *folder;
    const char *parent = getenv("TMPDIR");
    if (asprintf(&folder, "%s/lq-test-XXXXXX", parent ? parent : "/tmp") < 0)
        return -1;
    *state = folder;
    lq_set_verbosity(LQ_QUIET);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int type,
                               struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static inline int leave_scratch(void **state)
{
    int result = chdir("/") || nftw(*state, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

#endif
