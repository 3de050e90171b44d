/* What the libFuzzer targets share. */
#ifndef LQ_TESTS_FUZZ_FUZZ_H
#define LQ_TESTS_FUZZ_FUZZ_H

#include "core/log.h"
#include "core/memory.h"
#include "io/scan.h"
#include "io/stream/encode.h"
#include "io/stream/frame.h"
#include "io/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static uint64_t memory_at_hand = 4 << 20;

/* The linker puts this in the place of lq_allocate, as if the machine were a small one. */
lq_error allocate_little(size_t size, const char *purpose,
                         void **memory) __asm__("__wrap_lq_allocate");
lq_error allocate_little(size_t size, const char *purpose, void **memory)
{
    *memory = NULL;
    LQ_TRY(lq_check_memory((double)size, memory_at_hand, purpose));
    *memory = lq_resize(NULL, size);
    return NULL;
}

/* The paths of a file that holds `magic`, followed by the bytes that lie beyond it. */
static inline const char *const *file_of(const char *magic, const uint8_t *bytes, size_t size)
{
    static char path[32];
    static const char *const paths[] = {path, NULL};
    static int descriptor;
    if (!descriptor) {
        descriptor = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
        lq_set_verbosity(LQ_QUIET);
    }
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes, size, 0) < 0 ||
        pwrite(descriptor, magic, strlen(magic), 0) < 0)
        abort();
    return paths;
}

/* Writers parse too: what a header keeps of the file that the field came from. */
static inline void write_back(lq_record *record)
{
    static lq_output *output;
    if (!output && lq_output_open("/dev/null", LQ_BINARY, &output))
        abort();
    const char *origin = lq_header_get(&record->header, "foreign");
    lq_target target = {LQ_TO_LQ, LQ_AS_IT_CAME, LQ_AS_IT_CAME, LQ_AS_IT_CAME};
    for (int format = 0; origin && lq_target_names[format]; format++)
        if (strcmp(origin, lq_target_names[format]) == 0)
            target.format = format;
    lq_record spare = {0};
    lq_export field;
    bool rounded;
    lq_error error = lq_fit_to_target(target, record, &spare, &field, &rounded);
    field.first = true;
    if (!error)
        error = target.format == LQ_TO_LQ
                    ? lq_write_record(output, record, LQ_FRAME_RECORD, 0, true)
                    : lq_exporter_of(target.format)(&field, output);
    lq_error_free(error);
    lq_record_free(&spare);
}

static inline void read_records(const char *const *paths, const lq_command *command,
                                lq_reading reading)
{
    lq_scan *scan = lq_scan_new(NULL, paths, command, reading);
    lq_record record = {0};
    lq_place place = {0};
    lq_error error;
    for (bool found; !(error = lq_scan_next(scan, &record, &place, &found)) && found;)
        if (reading != LQ_READ_HEADERS && reading != LQ_READ_VERIFYING)
            write_back(&record);
    lq_error_free(error);
    lq_place_clear(&place);
    lq_record_free(&record);
    lq_scan_free(scan);
}

/* As lq-measure, lq-info without and with --verify, and lq-select --salvage --ignore-checksums -L 2
 * would. */
static inline int read_every_way(const char *magic, const uint8_t *bytes, size_t size)
{
    const char *const *paths = file_of(magic, bytes, size);
    read_records(paths, &(lq_command){0}, LQ_READ_ALL);
    read_records(paths, &(lq_command){0}, LQ_READ_HEADERS);
    read_records(paths, &(lq_command){0}, LQ_READ_VERIFYING);
    read_records(paths, &(lq_command){.lattice = "2", .ignore_checksums = true}, LQ_READ_SALVAGE);
    return 0;
}

#endif
