/* The rows that measurements write for one field: formats/tables.md. */
#ifndef LQ_JOB_ROWS_H
#define LQ_JOB_ROWS_H

#include "field/su3_field.h"
#include "io/header.h"
#include "io/table.h"

/* What an observable is changed by. It decides which keys of the header go into its name. */
typedef enum { LQ_INVARIANT, LQ_FEELS_CENTRE, LQ_FEELS_GAUGE } lq_symmetry;

typedef struct {
    const char *name;
    const char *parameters; /* "key=value,...", or NULL */
    lq_symmetry symmetry;
    double x, value; /* x is NaN for a plain number */
} lq_row;

/* A field that is being measured. */
typedef struct {
    const lq_su3_field *links;
    const lq_header *header;
    lq_table *table;
} lq_subject;

/* The history of the first field, then `own_history` unless it is NULL, then the header row. */
void lq_start_table(lq_table *table, const lq_header *field, const char *own_history,
                    const char *const *columns);

/* A value that is not finite is an error. */
LQ_CHECKED lq_error lq_put_row(const lq_subject *subject, lq_row row);

#endif
