#include "io/matrix/files.h"

#include "core/memory.h"
#include "io/matrix/formats.h"
#include "io/npy.h"
#include "io/reader.h"
#include "io/writer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    lq_matrix_visitor *visit;
    void *context;
} visitor;

static const lq_header no_header;

/* Visits the item unless reading it failed, and frees it. */
static lq_error deliver(visitor to, lq_matrix_item *item, lq_error error)
{
    if (!error)
        error = to.visit(item, to.context);
    lq_matrix_free(&item->matrix);
    return error;
}

static lq_error read_records(lq_reader *reader, lq_record *record, visitor to, bool *any)
{
    for (bool found;;) {
        LQ_TRY(lq_reader_next(reader, record, &found));
        if (!found)
            return NULL;
        if (!lq_record_is(record, "matrix"))
            continue;
        *any = true;
        lq_matrix_item item = {.header = &record->header};
        lq_error error = lq_matrix_from_record(record, &item.matrix);
        item.is_batch = item.matrix.count != 1;
        LQ_TRY(lq_reader_blame(reader, deliver(to, &item, error)));
    }
}

/* Takes the source. */
static lq_error read_stream(lq_source *source, const lq_command *command, visitor to)
{
    lq_error none = lq_fail(LQ_FAILURE, "%s: the stream holds no matrix", lq_source_name(source));
    lq_reader *reader = NULL;
    lq_record record = {0};
    bool any = false;
    lq_error error = lq_reader_adopt(source, command, &reader);
    if (!error)
        error = read_records(reader, &record, to, &any);
    lq_record_free(&record);
    lq_reader_close(reader);
    if (!any)
        return lq_first_error(error, none);
    lq_error_free(none);
    return error;
}

/* NumPy saves several arrays to one open file by putting one behind the other. */
static lq_error read_arrays(lq_source *source, visitor to)
{
    for (bool more = true; more;) {
        lq_matrix_item item = {.header = &no_header};
        LQ_TRY(deliver(to, &item, lq_read_npy_matrix(source, &item.matrix, &item.is_batch)));
        LQ_TRY(lq_source_is_npy(source, &more));
    }
    const uint8_t *rest;
    size_t size;
    LQ_TRY(lq_source_peek(source, 1, &rest, &size));
    return size ? lq_fail(LQ_FAILURE, "there are more bytes than the .npy header promises") : NULL;
}

static lq_error read_foreign(lq_source *source, visitor to)
{
    bool is_npy, is_market;
    LQ_TRY(lq_source_is_npy(source, &is_npy));
    if (is_npy)
        return read_arrays(source, to);
    LQ_TRY(lq_source_is_market(source, &is_market));
    lq_matrix_item item = {.header = &no_header};
    return deliver(to, &item, (is_market ? lq_read_market : lq_read_rows)(source, &item.matrix));
}

lq_error lq_read_matrices(const char *path, const lq_command *command, lq_matrix_visitor *visit,
                          void *context)
{
    visitor to = {visit, context};
    lq_source *source;
    bool is_stream;
    LQ_TRY(lq_source_open(path, &source));
    lq_error error = lq_source_is_stream(source, &is_stream);
    if (!error && is_stream)
        return read_stream(source, command, to);
    error = lq_error_at(error ? error : read_foreign(source, to), "%s", lq_source_name(source));
    lq_source_close(source);
    return error;
}

struct lq_matrix_file {
    lq_writer *stream;
    lq_output *output; /* of the other two */
    bool is_market, is_full;
};

lq_error lq_matrix_file_open(const char *path, lq_codec_choice codec, lq_matrix_file **file)
{
    const char *dot = strrchr(path, '.'), *ending = dot ? dot : "";
    lq_matrix_file *f = *file = lq_new(sizeof *f);
    f->is_market = strcasecmp(ending, ".mtx") == 0;
    if (f->is_market || strcasecmp(ending, ".npy") == 0)
        return lq_output_open(path, f->is_market ? LQ_TEXT : LQ_BINARY, &f->output);
    return lq_writer_open(path, codec, &f->stream);
}

bool lq_matrix_file_rounds(const lq_matrix_file *file)
{
    return !file->is_market;
}

lq_error lq_matrix_file_check(const lq_matrix_file *file, const lq_matrix_item *item)
{
    if (!file->is_full && !(file->is_market && item->matrix.count != 1))
        return NULL;
    return lq_fail(LQ_USAGE, "%s can hold the vectors of only one %s; name a stream, as in U.lq",
                   file->output->name, file->is_market ? "matrix" : "array");
}

lq_error lq_matrix_file_put(lq_matrix_file *file, const lq_matrix_item *item)
{
    LQ_TRY(lq_matrix_file_check(file, item));
    if (file->output) {
        file->is_full = true;
        LQ_TRY(file->is_market ? lq_write_market(file->output, &item->matrix, item->header)
                               : lq_write_npy_matrix(file->output, &item->matrix, item->is_batch));
        return lq_output_flush(file->output);
    }
    lq_record record = {0};
    lq_header_copy(&record.header, item->header);
    lq_error error = lq_matrix_to_record(&item->matrix, &record);
    if (!error)
        error = lq_writer_put(file->stream, &record);
    lq_record_free(&record);
    return error;
}

lq_error lq_matrix_file_close(lq_matrix_file *file, lq_error error)
{
    if (file)
        error = lq_output_close(file->output, lq_writer_close(file->stream, error));
    free(file);
    return error;
}
