#include "tests/fuzz/fuzz.h"

#include "table/reader.h"

static lq_error read_cells(lq_row *row, void *context)
{
    (void)context;
    for (size_t column = 0; column < row->columns; column++) {
        double value;
        if (!lq_row_holds_word(row, column))
            LQ_TRY(lq_row_number(row, column, &value));
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lq_error_free(lq_read_tables(file_of("", bytes, size), size % 2, read_cells, NULL));
    return 0;
}
