#include "io/digits.h"

#include "core/memory.h"
#include "io/bytes.h"

enum { LINES_AT_ONCE = 2048, PIECES = 32 };

char *lq_put_double(char *end, lq_wide value)
{
    double narrow = (double)value;
    if (isnormal(narrow) || value == 0)
        return end + strfromd(end, LQ_MAX_NUMBER_SIZE, "%.17g", narrow);
    return end + strfromf128(end, LQ_MAX_NUMBER_SIZE, "%.17g", value);
}

char *lq_put_extended(char *end, lq_wide value)
{
    return end + strfromf128(end, LQ_MAX_NUMBER_SIZE, value == 0 ? "%g" : "%.31e", value);
}

lq_error lq_write_lines(lq_output *output, size_t count, lq_line_formatter *format,
                        const void *context)
{
    const size_t batch = (size_t)PIECES * LINES_AT_ONCE;
    char *text = lq_resize(NULL, lq_least(count, batch) * LQ_MAX_LINE_SIZE);
    lq_error error = NULL;
    for (size_t done = 0; done < count && !error; done += batch) {
        size_t lines = lq_least(count - done, batch), sizes[PIECES];
        size_t pieces = (lines + LINES_AT_ONCE - 1) / LINES_AT_ONCE;
#pragma omp parallel for schedule(dynamic) if (pieces > 1)
        for (size_t k = 0; k < pieces; k++) {
            char *start = text + k * LINES_AT_ONCE * LQ_MAX_LINE_SIZE, *end = start;
            for (size_t i = k * LINES_AT_ONCE; i < lq_least((k + 1) * LINES_AT_ONCE, lines); i++)
                end = format(context, done + i, end);
            sizes[k] = end - start;
        }
        for (size_t k = 0; k < pieces && !error; k++)
            error = lq_output_write(output, text + k * LINES_AT_ONCE * LQ_MAX_LINE_SIZE, sizes[k]);
    }
    free(text);
    return error;
}
