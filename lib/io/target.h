/* The formats that lq writes, and what each does to a record. */
#ifndef LQ_IO_TARGET_H
#define LQ_IO_TARGET_H

#include "io/foreign/export.h"

typedef enum {
    LQ_TO_LQ,
    LQ_TO_NERSC,
    LQ_TO_ILDG,
    LQ_TO_SCIDAC,
    LQ_TO_MILC,
    LQ_TO_OPENQCD,
    LQ_TO_NPY
} lq_target_format;

/* "lq", "nersc", ..., NULL */
extern const char *const lq_target_names[];

enum { LQ_AS_IT_CAME = -1 };

typedef struct {
    lq_target_format format;
    int precision, order, rows; /* or LQ_AS_IT_CAME, as far as the format allows */
} lq_target;

/* The format that a name's ending stands for; LQ_TO_LQ if none, or if `path` is NULL. */
lq_target_format lq_format_of_name(const char *path);

/* A usage error if the format cannot have what is asked. */
LQ_CHECKED lq_error lq_check_target(lq_target target);

/* NULL for lq's own stream. */
lq_exporter *lq_exporter_of(lq_target_format format);

/* Brings the record to the shape that it is to be written in, and describes it in `field` if the
 * format is foreign. `spare` is work space. `*rounded` is set if precision is lost unasked. */
LQ_CHECKED lq_error lq_fit_to_target(lq_target target, lq_record *record, lq_record *spare,
                                     lq_export *field, bool *rounded);

#endif
