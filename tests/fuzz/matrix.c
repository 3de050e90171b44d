#include "tests/fuzz/fuzz.h"

#include "io/matrix/files.h"

static lq_error accept(const lq_matrix_item *item, void *context)
{
    (void)item;
    (void)context;
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    memory_at_hand = 64 << 20; /* the reader takes text in large batches */
    lq_error_free(lq_read_matrices(*file_of("", bytes, size), &(lq_command){0}, accept, NULL));
    return 0;
}
