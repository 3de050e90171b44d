/* What makes a Markov chain the chain that it is, and how a field's header records that. */
#ifndef LQ_JOB_CHAIN_H
#define LQ_JOB_CHAIN_H

#include "gauge/action.h"
#include "io/record.h"

typedef enum { LQ_HEATBATH, LQ_HMC } lq_algorithm;

/* "heatbath", "hmc", NULL */
extern const char *const lq_algorithm_names[];

typedef struct {
    lq_extents extents;
    lq_precision precision;
    double beta;
    lq_shapes shapes;
    int action;              /* an lq_action_name, or -1 */
    const char *action_file; /* or NULL */
    int algorithm;           /* an lq_algorithm */
    uint64_t overrelax;
    double trajectory;
    uint64_t steps; /* 0 if they are tuned */
    int integrator; /* an lq_integrator */
    uint64_t seed;
    const char *start; /* "hot", "cold" or a file's name */
    uint64_t key;      /* of the random numbers; in hexadecimal, the chain's name */

    /* The updates before the first field and between fields. Only HMC's chain depends on the first.
     */
    uint64_t thermalize, every;
} lq_chain;

/* Fills in `thermalize` and `every` for these extents. */
void lq_default_schedule(lq_extents extents, uint64_t *thermalize, uint64_t *every);

/* Sets the key of a new chain. `first` is the field that it starts from, or NULL if hot or cold. */
void lq_name_chain(lq_chain *chain, const lq_record *first);

/* Sets the keys that all fields of the chain share. */
void lq_describe_chain(const lq_chain *chain, lq_header *header);

/* The chain of a field as lq-gen wrote it; any other field is refused. Its texts point into the
 * record's header. */
LQ_CHECKED lq_error lq_recognise_chain(const lq_record *record, lq_chain *chain);

#endif
