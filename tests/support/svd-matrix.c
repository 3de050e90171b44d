/* svd-matrix COUNT ROWS COLUMNS DECADES FILE: Gaussian matrices with columns whose scales span that
 * many decades, in the format that the name asks for. */
#include "core/log.h"
#include "io/matrix/files.h"
#include "tests/reference/svd.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 6)
        return LQ_USAGE;
    lq_matrix a = gaussian_matrix(atol(argv[1]), atol(argv[2]), atol(argv[3]), atof(argv[4]));
    lq_matrix_file *file;
    lq_error error = lq_matrix_file_open(argv[5], LQ_CODEC_PLAIN, &file);
    if (!error)
        error = lq_matrix_file_put(file, &(lq_matrix_item){a, a.count > 1, &(lq_header){0}});
    error = lq_matrix_file_close(file, error);
    lq_matrix_free(&a);
    if (error)
        lq_message("%s", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
