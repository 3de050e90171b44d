#include "job/update_log.h"

#include "core/log.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The length of the draft up to the last whole row of this configuration, or 0 if it has none. */
static uint64_t length_through(FILE *draft, const lq_header *header)
{
    char *labels = lq_format("%s\t%s\t%s\t", lq_header_get(header, "ensemble"),
                             lq_header_get(header, "chain"), lq_header_get(header, "config"));
    char *line = NULL;
    size_t capacity = 0;
    uint64_t position = 0, length = 0;
    for (ssize_t size; (size = getline(&line, &capacity, draft)) > 0 && line[size - 1] == '\n';) {
        position += (uint64_t)size;
        if (strncmp(line, labels, strlen(labels)) == 0)
            length = position;
    }
    free(line);
    free(labels);
    return length;
}

/* A log starts with a history line, of which a killed run may have left any part. */
static bool is_log_or_empty(FILE *draft)
{
    static const char start[] = "# lq-";
    char found[sizeof start - 1];
    size_t size = fread(found, 1, sizeof found, draft);
    rewind(draft);
    return memcmp(found, start, size) == 0;
}

lq_error lq_open_update_log(const char *path, bool resumable, bool continues,
                            const lq_header *header, lq_table *log)
{
    LQ_TRY(resumable ? lq_output_open_resumable(path, LQ_TEXT, &log->output)
                     : lq_output_open(path, LQ_TEXT, &log->output));
    uint64_t kept = 0;
    if (log->output->resumable) {
        if (!is_log_or_empty(log->output->file))
            return lq_fail(
                LQ_FAILURE,
                "%s.part is not the log of a stopped run; remove it, or choose another name", path);
        kept = continues ? length_through(log->output->file, header) : 0;
        LQ_TRY(lq_output_keep(log->output, kept));
    }
    if (kept > 0)
        return NULL;
    if (continues && strcmp(lq_header_get(header, "config"), "0") != 0)
        lq_warning("the stopped run left no log: %s starts after update %s", log->output->name,
                   lq_header_get(header, "config"));
    lq_start_measurement_table(log, header, NULL);
    return NULL;
}

lq_error lq_log_update(lq_table *log, const lq_sampler *sampler, const lq_su3_field *links,
                       const lq_header *header)
{
    lq_measurement_list logged = {{LQ_PLAQUETTE, LQ_POLYAKOV}, .count = 2};
    if (sampler->action.table.rectangle != 0)
        logged.items[logged.count++] = LQ_RECTANGLE;
    if (sampler->chain->algorithm == LQ_HMC) {
        lq_subject subject = {links, header, log};
        LQ_TRY(lq_put_row(&subject,
                          (lq_row){"delta_h", NULL, LQ_INVARIANT, NAN, sampler->latest.delta_h}));
        LQ_TRY(lq_put_row(&subject,
                          (lq_row){"accepted", NULL, LQ_INVARIANT, NAN, sampler->latest.accepted}));
    }
    return lq_measure(&logged, links, header, log);
}
