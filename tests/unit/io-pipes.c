#include "tests/unit/io.h"

#include "io/crc.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <zlib.h>

enum { MEGABYTE = 1 << 20, LARGE = 9 * MEGABYTE + 1001, DEEP = 13 };
static const lq_command no_options;

/* Every fourth record is zero but for one byte, and lands in memory that is not. */
static void make_record(lq_record *record, uint64_t number, size_t size)
{
    lq_header_set(&record->header, "kind", "test");
    succeeds(lq_record_resize(record, size));
    uint8_t *bytes = record->payload;
    if (number % 4 == 3) {
        lq_zero(bytes, size);
        bytes[next_random(&number) % size] = 1;
        return;
    }
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(i * i / 7 + number);
}

static void put_records(lq_writer *writer, uint64_t count, size_t size)
{
    lq_record record = {0};
    for (uint64_t number = 0; number < count; number++) {
        make_record(&record, number, size);
        succeeds(lq_writer_put(writer, &record));
    }
    lq_record_free(&record);
}

static void write_stream(const char *path, uint64_t count, size_t size)
{
    lq_writer *writer;
    succeeds(lq_writer_open(path, LQ_CODEC_PLAIN, &writer));
    put_records(writer, count, size);
    succeeds(lq_writer_close(writer, NULL));
}

static void *write_to_fifo(void *count)
{
    write_stream("fifo", *(uint64_t *)count, LARGE);
    return NULL;
}

static pthread_t start_writing(uint64_t *count)
{
    pthread_t thread;
    assert_int_equal(mkfifo("fifo", 0600), 0);
    assert_int_equal(pthread_create(&thread, NULL, write_to_fifo, count), 0);
    return thread;
}

static lq_reader *open_reader(const char *path)
{
    lq_reader *reader;
    succeeds(lq_reader_open((const char *[]){path, NULL}, &no_options, &reader));
    return reader;
}

static void expect_records(lq_reader *reader, uint64_t from, uint64_t to, size_t size)
{
    lq_record record = {0}, expected = {0};
    for (uint64_t number = from; number < to; number++) {
        bool found;
        succeeds(lq_reader_next(reader, &record, &found));
        make_record(&expected, number, size);
        assert_true(found && record.size == size);
        assert_int_equal(memcmp(record.payload, expected.payload, size), 0);
    }
    lq_record_free(&record);
    lq_record_free(&expected);
}

static size_t read_all(int descriptor, uint8_t *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t count; (count = read(descriptor, bytes + done, size - done)) > 0;)
        done += (size_t)count;
    return done;
}

/* As pv does, the reader takes pages out of the pipe without copying them. */
static void expect_file_in_fifo(pthread_t thread)
{
    contents expected = load_file("file");
    int fifo = open("fifo", O_RDONLY), held[2];
    assert_int_equal(pipe(held), 0);
    enum { HELD = 20000 };
    for (ssize_t done = 0, moved; done < HELD; done += moved)
        assert_true((moved = splice(fifo, NULL, held[1], NULL, HELD - done, 0)) > 0);
    uint8_t *bytes = lq_new(expected.size + 1);
    assert_int_equal(read_all(fifo, bytes + HELD, expected.size + 1 - HELD), expected.size - HELD);
    pthread_join(thread, NULL);
    assert_int_equal(read_all(held[0], bytes, HELD), HELD);
    assert_int_equal(memcmp(bytes, expected.bytes, expected.size), 0);
    close(fifo), close(held[0]), close(held[1]);
    free(bytes), free(expected.bytes);
}

static void pages_that_are_passed_on_never_change(void **state)
{
    (void)state;
    uint64_t count = 5;
    write_stream("file", count, LARGE);
    expect_file_in_fifo(start_writing(&count));
}

static void large_records_come_back_from_files_and_pipes(void **state)
{
    (void)state;
    uint64_t count = 8;
    write_stream("file", count, LARGE);
    pthread_t thread = start_writing(&count);
    for (int i = 0; i < 2; i++) {
        lq_reader *reader = open_reader(i ? "file" : "fifo");
        expect_records(reader, 0, count, LARGE);
        if (i == 0)
            pthread_join(thread, NULL);
        lq_reader_close(reader);
    }
}

static void *pass_to_fifo(void *unused)
{
    succeeds(pass_file("file", "fifo"));
    return unused;
}

static void pieces_that_are_passed_on_never_change(void **state)
{
    (void)state;
    pthread_t thread;
    write_stream("file", 5, LARGE);
    assert_int_equal(mkfifo("fifo", 0600), 0);
    assert_int_equal(pthread_create(&thread, NULL, pass_to_fifo, NULL), 0);
    expect_file_in_fifo(thread);
}

/* Either test would hang with a depth of one. */
static void a_writer_runs_behind_a_stalled_reader(void **state)
{
    (void)state;
    lq_writer *writer;
    assert_int_equal(mkfifo("fifo", 0600), 0);
    int stalled = open("fifo", O_RDWR);
    succeeds(lq_writer_open("fifo", LQ_CODEC_PLAIN, &writer));
    lq_writer_run_behind(writer, DEEP);
    put_records(writer, DEEP, 2 * MEGABYTE);
    lq_reader *reader = open_reader("fifo");
    expect_records(reader, 0, DEEP, 2 * MEGABYTE);
    close(stalled);
    succeeds(lq_writer_close(writer, NULL));
    lq_reader_close(reader);
}

static void a_reader_runs_ahead_of_a_stalled_caller(void **state)
{
    (void)state;
    uint64_t count = 1 + DEEP;
    pthread_t thread = start_writing(&count);
    lq_reader *reader = open_reader("fifo");
    lq_reader_run_ahead(reader, DEEP);
    expect_records(reader, 0, 1, LARGE);
    pthread_join(thread, NULL);
    expect_records(reader, 1, count, LARGE);
    lq_reader_close(reader);
}

static void damage_far_ahead_comes_after_the_records_before_it(void **state)
{
    (void)state;
    write_stream("file", 150, 1000);
    contents file = load_file("file");
    save_file("file", file.bytes, file.size - 100);
    lq_reader *reader = open_reader("file");
    lq_reader_run_ahead(reader, 1000);
    expect_records(reader, 0, 149, 1000);
    lq_record record = {0};
    bool found;
    fails_with("record 150: the input is cut short", lq_reader_next(reader, &record, &found));
    lq_reader_close(reader);
    free(file.bytes);
}

static void a_failure_far_behind_is_reported(void **state)
{
    (void)state;
    lq_writer *writer;
    lq_record record = {0};
    succeeds(lq_writer_open("/dev/full", LQ_CODEC_PLAIN, &writer));
    lq_writer_run_behind(writer, DEEP);
    lq_error error = NULL;
    for (int number = 0; number < DEEP && !error; number++) {
        make_record(&record, number, 1000);
        error = lq_writer_put(writer, &record);
    }
    fails_with("No space left", lq_writer_close(writer, error));
    lq_record_free(&record);
}

static void zeroing_stays_within_its_bounds(void **state)
{
    (void)state;
    void *memory;
    succeeds(lq_allocate(LARGE, "a test", &memory));
    const size_t edges[] = {0, 1, 2 * MEGABYTE, 2 * MEGABYTE + 1, 6 * MEGABYTE - 1, LARGE};
    for (int from = 0; from < 6; from++)
        for (int to = from; to < 6; to++) {
            uint8_t *bytes = memset(memory, 1, LARGE);
            lq_zero(bytes + edges[from], edges[to] - edges[from]);
            size_t wrong = 0;
#pragma omp simd reduction(+ : wrong)
            for (size_t i = 0; i < LARGE; i++)
                wrong += bytes[i] != (i < edges[from] || i >= edges[to]);
            assert_int_equal(wrong, 0);
        }
    free(memory);
}

static void quick_checksums_are_those_of_zlib(void **state)
{
    (void)state;
    lq_record record = {0};
    uint8_t *zeros = lq_new(LARGE);
    make_record(&record, 0, LARGE);
    for (size_t size = LARGE; size > 0; size /= 2) {
        assert_int_equal(lq_crc_of_zeros(size), crc32_z(0, zeros, size));
        assert_int_equal(lq_crc_in_parallel(record.payload, size),
                         crc32_z(0, record.payload, size));
    }
    for (size_t size = 0; size < 1100; size++) {
        const uint8_t *bytes = (uint8_t *)record.payload + size % 67;
        assert_int_equal(lq_crc(bytes, size), crc32_z(0, bytes, size));
    }
    lq_record_free(&record);
    free(zeros);
}

int main(void)
{
    alarm(120);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(pages_that_are_passed_on_never_change),
        IN_SCRATCH(pieces_that_are_passed_on_never_change),
        IN_SCRATCH(large_records_come_back_from_files_and_pipes),
        IN_SCRATCH(a_writer_runs_behind_a_stalled_reader),
        IN_SCRATCH(a_reader_runs_ahead_of_a_stalled_caller),
        IN_SCRATCH(damage_far_ahead_comes_after_the_records_before_it),
        IN_SCRATCH(a_failure_far_behind_is_reported),
        cmocka_unit_test(zeroing_stays_within_its_bounds),
        cmocka_unit_test(quick_checksums_are_those_of_zlib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
