#include "tests/unit/io.h"

#include "core/text.h"
#include "io/bytes.h"
#include "io/stream/frame.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <math.h>

enum { RECORDS = 3 };
static const char AWKWARD[] = "a \"b\"\t%s <c>\\n\n=\r\xff";
static const lq_command no_options;

static void make_record(lq_record *record, uint64_t number, size_t size)
{
    lq_header_clear(&record->header);
    lq_header_set(&record->header, "kind", "test");
    lq_header_set(&record->header, "config", "%d", (int)number);
    lq_header_set(&record->header, "note", "%s", AWKWARD);
    lq_header_add_history(&record->header, AWKWARD);
    succeeds(lq_record_resize(record, size));
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)record->payload)[i] = i % 8 == 7 ? 0 : (uint8_t)next_random(&number);
}

static void assert_record(const lq_record *record, uint64_t number, size_t size)
{
    lq_record expected = {0};
    make_record(&expected, number, size);
    char *got = lq_header_text(&record->header), *wanted = lq_header_text(&expected.header);
    assert_string_equal(got, wanted);
    assert_string_equal(lq_header_get(&record->header, "note"), AWKWARD);
    assert_int_equal(record->size, size);
    assert_memory_equal(record->payload, expected.payload, size);
    free(got);
    free(wanted);
    lq_record_free(&expected);
}

static void put_records(lq_writer *writer, uint64_t from, uint64_t to, size_t size)
{
    lq_record record = {0};
    for (uint64_t number = from; number < to; number++) {
        make_record(&record, number, size);
        succeeds(lq_writer_put(writer, &record));
    }
    lq_record_free(&record);
}

static contents make_stream(lq_codec_choice codec, size_t size)
{
    lq_writer *writer;
    succeeds(lq_writer_open("whole.lq", codec, &writer));
    put_records(writer, 0, RECORDS, size);
    succeeds(lq_writer_close(writer, NULL));
    return load_file("whole.lq");
}

/* Sets a bit in `*delivered` for each record, which it checks. */
static lq_error read_stream(const char *path, lq_reading reading, size_t size, unsigned *delivered)
{
    lq_reader *reader;
    lq_record record = {0};
    lq_error error;
    succeeds(lq_reader_open_for(reading, (const char *[]){path, NULL}, &no_options, &reader));
    *delivered = 0;
    for (bool found; !(error = lq_reader_next(reader, &record, &found)) && found;) {
        uint64_t number = 0;
        succeeds(lq_header_get_unsigned(&record.header, "config", &number));
        assert_record(&record, number, size);
        *delivered |= 1U << number;
    }
    lq_reader_close(reader);
    lq_record_free(&record);
    return error;
}

static void payloads_of_any_size_come_back(void **state)
{
    (void)state;
    const size_t sizes[] = {0, 1, 4095, 576 * 512, 576 * 512 + 1, 1000000};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        unsigned delivered;
        free(make_stream(i % 2 ? LQ_CODEC_PACKED : LQ_CODEC_PLAIN, sizes[i / 2]).bytes);
        succeeds(read_stream("whole.lq", LQ_READ_ALL, sizes[i / 2], &delivered));
        assert_int_equal(delivered, 7);
    }
}

/* Damage is named by the record that it lies in, the records before are delivered, and a salvage
 * delivers those in `whole`. */
static void assert_damage_found(size_t size, size_t record, unsigned whole)
{
    unsigned delivered;
    char *place = lq_format("damaged.lq: record %zu", record + 1);
    fails_with(place, read_stream("damaged.lq", LQ_READ_ALL, size, &delivered));
    free(place);
    assert_int_equal(delivered, (1U << record) - 1);

    /* The warnings of thousands of salvages would bury the report. */
    FILE *messages = stderr;
    stderr = lq_allocated(fopen("/dev/null", "w"));
    lq_error error = read_stream("damaged.lq", LQ_READ_SALVAGE, size, &delivered);
    fclose(stderr);
    stderr = messages;
    succeeds(error);
    assert_int_equal(delivered, whole);
}

static size_t record_at(contents stream, size_t offset)
{
    size_t record = 0;
    for (size_t i = 1; i <= offset; i++)
        record += memcmp(stream.bytes + i, "\x89LQS", lq_least(4, stream.size + 1 - i)) == 0;
    return record;
}

static void any_flipped_bit_is_found_and_the_other_records_are_saved(void **state)
{
    (void)state;
    for (lq_codec_choice codec = LQ_CODEC_PLAIN; codec <= LQ_CODEC_PACKED; codec++) {
        size_t size = codec == LQ_CODEC_PLAIN ? 9 : 288;
        contents stream = make_stream(codec, size);
        for (size_t bit = 0; bit < 8 * stream.size; bit += codec == LQ_CODEC_PLAIN ? 1 : 7) {
            size_t record = record_at(stream, bit / 8);
            stream.bytes[bit / 8] ^= 1 << bit % 8;
            save_file("damaged.lq", stream.bytes, stream.size);
            stream.bytes[bit / 8] ^= 1 << bit % 8;
            assert_damage_found(size, record, 7 & ~(1U << record));
        }
        free(stream.bytes);
    }
}

static void any_cut_is_found_also_before_another_stream(void **state)
{
    (void)state;
    contents stream = make_stream(LQ_CODEC_PLAIN, 9);
    uint8_t *joined = lq_new(2 * stream.size);
    for (size_t cut = 1; cut < stream.size; cut++) {
        size_t record = record_at(stream, cut);
        save_file("damaged.lq", stream.bytes, cut);
        assert_damage_found(9, record, (1U << record) - 1);
        if (cut < LQ_MAGIC_SIZE) /* what this makes no longer starts as a stream */
            continue;
        memcpy(mempcpy(joined, stream.bytes, cut), stream.bytes, stream.size);
        save_file("damaged.lq", joined, cut + stream.size);
        assert_damage_found(9, record, 7);
    }
    free(joined);
    free(stream.bytes);
}

static void a_missing_record_is_found(void **state)
{
    (void)state;
    contents stream = make_stream(LQ_CODEC_PLAIN, 9);
    size_t size = (stream.size - LQ_FRAME_SIZE) / RECORDS;
    memmove(stream.bytes + size, stream.bytes + 2 * size, stream.size - 2 * size);
    save_file("damaged.lq", stream.bytes, stream.size - size);
    assert_damage_found(9, 1, 5);
    free(stream.bytes);
}

static void assert_frame_refused(lq_frame frame, const char *header, const char *cause)
{
    uint8_t bytes[200];
    uint32_t chain;
    unsigned delivered;
    frame.header_size += (uint32_t)strlen(header);
    frame.header_crc = libdeflate_crc32(0, header, strlen(header));
    lq_frame_pack(&frame, &chain, bytes);
    char *end = stpcpy((char *)bytes + LQ_FRAME_SIZE, header);
    save_file("odd.lq", bytes, (size_t)(end - (char *)bytes));
    fails_with(cause, read_stream("odd.lq", LQ_READ_ALL, 0, &delivered));
}

static void frames_that_cannot_be_met_are_named(void **state)
{
    (void)state;
    const lq_frame plain = {.version = 1, .type = LQ_FRAME_RECORD};
    assert_frame_refused((lq_frame){.version = 2, .type = 9}, "", "version 2 is newer");
    assert_frame_refused((lq_frame){1, 1, .header_size = 1 << 30}, "", "limit of 16 MiB");
    assert_frame_refused((lq_frame){1, 1, .payload_size = 1ULL << 60}, "kind=x\n",
                         "not enough memory");
    assert_frame_refused(plain, "kind=x\nkind=y\n", "'kind' twice");
    assert_frame_refused(plain, "a=b\n", "no 'kind'");
    assert_frame_refused(plain, "kind=gauge\nlattice=2\nprecision=double\nrows=2\n",
                         "header implies");
    assert_frame_refused(plain, "kind=spinor\nlattice=16384\nprecision=double\n", "more sites");
}

static void links_that_are_not_su3_are_named_despite_their_checksum(void **state)
{
    (void)state;
    const double faults[] = {NAN, 0.5};
    const char *const causes[] = {"site 1,0,1,0: the z link is not finite",
                                  "site 1,0,1,0: the z link is far from SU(3)"};
    for (int i = 0; i < 4; i++) {
        lq_record record = {0};
        lq_links links;
        lq_writer *writer;
        unsigned delivered;
        succeeds(lq_record_make_links(&record, (lq_extents){{2, 2, 2, 2}}, LQ_DOUBLE, &links));
        for (int k = 0; k < 64 * 12; k++)
            ((double *)links.data)[k] = k == (5 * 4 + 2) * 12 + 3 ? faults[i / 2] : k % 12 % 8 == 0;
        succeeds(lq_writer_open("bad.lq", i % 2, &writer));
        succeeds(lq_writer_put(writer, &record));
        succeeds(lq_writer_close(writer, NULL));
        fails_with(causes[i / 2], read_stream("bad.lq", LQ_READ_ALL, 0, &delivered));
        lq_record_free(&record);
    }
}

/* One zero link on the boundary is a fault only if the others are not zero, so only at the end. */
static void a_fault_that_shows_last_keeps_back_the_last_chunk(void **state)
{
    (void)state;
    enum { LINKS = 8 * 8 * 8 * 4 * LQ_DIRECTIONS };
    lq_record record = {0};
    lq_links links;
    lq_writer *writer;
    succeeds(lq_record_make_links(&record, (lq_extents){{8, 8, 8, 4}}, LQ_DOUBLE, &links));
    for (int k = 0; k < LINKS * 12; k++)
        ((double *)links.data)[k] = k < (LINKS - 1) * 12 && k % 12 % 8 == 0;
    succeeds(lq_writer_open("bad.lq", LQ_CODEC_PLAIN, &writer));
    succeeds(lq_writer_put(writer, &record));
    succeeds(lq_writer_close(writer, NULL));
    lq_record_free(&record);

    char *name = lq_format("/dev/fd/%d", creat("passed.lq", 0600));
    fails_with("bad.lq: record 1: 1 t links of the last time slice", pass_file("bad.lq", name));
    unsigned delivered;
    fails_with("record 1: the input is cut short",
               read_stream("passed.lq", LQ_READ_HEADERS, 0, &delivered));
    free(name);
}

/* Runs what is left of a job of RECORDS records, and says how many it found done. */
static uint64_t finish_job(size_t size, uint64_t *last_number)
{
    lq_writer *writer;
    lq_record last = {0};
    uint64_t done;
    succeeds(lq_writer_open_resumable("job.lq", LQ_CODEC_AUTO, &last, &done, &writer));
    *last_number = UINT64_MAX;
    if (last.header.entry_count) {
        succeeds(lq_header_get_unsigned(&last.header, "config", last_number));
        assert_record(&last, *last_number, size);
    }
    put_records(writer, done, RECORDS, size);
    succeeds(lq_writer_close(writer, NULL));
    lq_record_free(&last);
    return done;
}

static void a_part_cut_anywhere_ends_as_the_same_file(void **state)
{
    (void)state;
    contents whole = make_stream(LQ_CODEC_AUTO, 16);
    size_t record_size = (whole.size - 40) / RECORDS;
    for (size_t cut = 0; cut <= whole.size; cut += cut < record_size + 50 ? 1 : 13) {
        uint64_t last;
        save_file("job.lq.part", whole.bytes, cut);
        assert_int_equal(finish_job(16, &last), cut / record_size);
        assert_int_equal(last, cut / record_size - 1);
        assert_file_holds("job.lq", whole);
    }
    uint64_t last;
    save_file("job.lq.part", whole.bytes, whole.size);
    assert_int_equal(finish_job(16, &last), RECORDS);
    assert_file_holds("job.lq", whole);
    free(whole.bytes);
}

static void a_checkpoint_is_handed_back_and_leaves_no_trace(void **state)
{
    (void)state;
    contents whole = make_stream(LQ_CODEC_AUTO, 5000);
    lq_writer *writer;
    lq_record record = {0};
    uint64_t done, last;
    succeeds(lq_writer_open_resumable("job.lq", LQ_CODEC_AUTO, &record, &done, &writer));
    for (uint64_t number = 7; number <= 9; number++) {
        put_records(writer, 0, number == 8, 5000);
        make_record(&record, number, 5000);
        succeeds(lq_writer_checkpoint(writer, &record));
    }
    fails_with("stopped", lq_writer_close(writer, lq_fail(LQ_FAILURE, "stopped")));
    unsigned delivered;
    fails_with("record 2: the stream is cut short",
               read_stream("job.lq.part", LQ_READ_ALL, 5000, &delivered));

    contents part = load_file("job.lq.part");
    for (size_t torn = 0; torn <= 1; torn++) {
        save_file("job.lq.part", part.bytes, part.size - torn);
        assert_int_equal(finish_job(5000, &last), 1);
        assert_int_equal(last, torn ? 0 : 9);
        assert_file_holds("job.lq", whole);
    }
    lq_record_free(&record);
    free(part.bytes);
    free(whole.bytes);
}

static void a_part_that_is_no_stream_is_left_alone(void **state)
{
    (void)state;
    lq_writer *writer;
    lq_record last = {0};
    uint64_t done;
    save_file("job.lq.part", "notes", 5);
    fails_with("job.lq.part: this is not an lq stream",
               lq_writer_open_resumable("job.lq", LQ_CODEC_AUTO, &last, &done, &writer));
    assert_file_holds("job.lq.part", (contents){(uint8_t *)"notes", 5});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(payloads_of_any_size_come_back),
        IN_SCRATCH(any_flipped_bit_is_found_and_the_other_records_are_saved),
        IN_SCRATCH(any_cut_is_found_also_before_another_stream),
        IN_SCRATCH(a_missing_record_is_found),
        IN_SCRATCH(frames_that_cannot_be_met_are_named),
        IN_SCRATCH(links_that_are_not_su3_are_named_despite_their_checksum),
        IN_SCRATCH(a_fault_that_shows_last_keeps_back_the_last_chunk),
        IN_SCRATCH(a_part_cut_anywhere_ends_as_the_same_file),
        IN_SCRATCH(a_checkpoint_is_handed_back_and_leaves_no_trace),
        IN_SCRATCH(a_part_that_is_no_stream_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
