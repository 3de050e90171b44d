/* Matrices from and to files in the formats of formats/matrices.md. */
#ifndef LQ_IO_MATRIX_FILES_H
#define LQ_IO_MATRIX_FILES_H

#include "core/command.h"
#include "field/matrix.h"
#include "io/header.h"

/* One matrix, or a batch of them, with what its file says about it. */
typedef struct {
    lq_matrix matrix;
    bool is_batch;           /* even if it is a batch of one */
    const lq_header *header; /* empty unless it comes from a stream */
} lq_matrix_item;

typedef lq_error lq_matrix_visitor(const lq_matrix_item *item, void *context);

/* Hands each item of a file, or of standard input for "-", to `visit`. The format follows from the
 * content. All errors name the file, those of `visit` too. */
LQ_CHECKED lq_error lq_read_matrices(const char *path, const lq_command *command,
                                     lq_matrix_visitor *visit, void *context);

typedef struct lq_matrix_file lq_matrix_file;

/* A name that ends in .npy or .mtx gets that format and holds one item; any other gets a stream. */
LQ_CHECKED lq_error lq_matrix_file_open(const char *path, lq_codec_choice codec,
                                        lq_matrix_file **file);

/* Only Matrix Market holds all the digits of a double-double. */
bool lq_matrix_file_rounds(const lq_matrix_file *file);

/* A usage error unless the file has room for such an item as its next. */
LQ_CHECKED lq_error lq_matrix_file_check(const lq_matrix_file *file, const lq_matrix_item *item);
LQ_CHECKED lq_error lq_matrix_file_put(lq_matrix_file *file, const lq_matrix_item *item);

/* As lq_output_close. */
LQ_CHECKED lq_error lq_matrix_file_close(lq_matrix_file *file, lq_error error);

#endif
