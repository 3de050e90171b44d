#include "job/action_file.h"

#include "core/text.h"
#include "gauge/action_text.h"
#include "table/lines.h"

#include <stdlib.h>

enum { MOST_BYTES = 1 << 16 };

lq_error lq_read_action_file(const char *path, lq_shapes *shapes)
{
    lq_lines *lines;
    LQ_TRY(lq_lines_open(path, &lines));
    char *text = lq_format("%s", "");
    size_t size = 0;
    for (lq_line line; size <= MOST_BYTES && (line = lq_lines_peek(lines, 0)).text;
         lq_lines_drop(lines, 1)) {
        size += line.length + 1;
        lq_append(&text, "%.*s\n", MOST_BYTES, line.text);
    }
    lq_error error = size > MOST_BYTES
                         ? lq_fail(LQ_FAILURE, "an action may take at most %d bytes", MOST_BYTES)
                         : lq_parse_shapes(text, shapes);
    free(text);
    return lq_lines_close(lines, error);
}
