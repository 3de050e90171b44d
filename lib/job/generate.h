/* Runs a chain and writes its fields, in a way that survives being killed. */
#ifndef LQ_JOB_GENERATE_H
#define LQ_JOB_GENERATE_H

#include "field/gauge_field.h"
#include "io/table.h"
#include "io/writer.h"
#include "job/sampler.h"

typedef struct {
    lq_chain chain;
    lq_header header; /* of every field, but for the configuration number */
    lq_gauge_field field;
    lq_sampler sampler;
    uint64_t update;     /* the updates that led to `field` */
    uint64_t next_field; /* the update after which the next field is due */
    uint64_t fields_left;
    lq_writer *writer;
    lq_table log; /* without an output if there is none */
    int signal;   /* the one that stopped the run, or 0 */
} lq_generation;

/* Updates until the last field is written. With a resumable writer, it also saves its state now
 * and then, and on SIGTERM or SIGINT, after which it sets `signal` and fails. */
LQ_CHECKED lq_error lq_generate(lq_generation *run);

#endif
