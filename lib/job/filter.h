/* What the tools that compute on a stream of gauge fields share. */
#ifndef LQ_JOB_FILTER_H
#define LQ_JOB_FILTER_H

#include "core/command.h"
#include "field/gauge_field.h"
#include "io/reader.h"

/* The volumes from which --device auto takes a GPU: for a job that makes many sweeps over each
 * field, and for one that makes a few, where moving the field costs more than computing. */
enum { LQ_GPU_VOLUME_FOR_SWEEPS = 1024, LQ_GPU_VOLUME_FOR_A_PASS = 24 * 24 * 24 * 24 };

typedef struct lq_filter lq_filter;
struct lq_filter {
    /* Given by the tool. */
    lq_command *command;
    uint64_t gpu_volume;
    lq_precision precision;
    lq_error (*on_field)(lq_filter *filter, lq_record *record);
    lq_error (*on_other)(lq_filter *filter, lq_record *record); /* NULL passes over them */
    void (*release)(lq_filter *filter); /* called before the lattice goes; may be NULL */
    void *job;
    int records_ahead; /* for lq_reader_run_ahead; 0 is the default */

    /* For on_field: the record's links, and the tool's history line with the device they are on. */
    lq_gauge_field field;
    char *history;
    uint64_t fields_before;
};

/* Reads the command's inputs to the end. An error names the record that it arose from. An input
 * without any gauge field is an error. */
LQ_CHECKED lq_error lq_run_filter(lq_filter *filter);

/* Chooses the device for a new lattice, and renews the history line, which names it. */
LQ_CHECKED lq_error lq_settle_device(lq_command *command, const char *request, bool large,
                                     lq_device *device, char **history);

/* Starts a GPU while the first field is on its way. One that was asked for may also fail here. */
LQ_CHECKED lq_error lq_start_device(const char *request, uint64_t gpu_volume, lq_reader *reader);

#endif
