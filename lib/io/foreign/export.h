/* Writes fields in the foreign formats, with every checksum and trace that they carry. */
#ifndef LQ_IO_FOREIGN_EXPORT_H
#define LQ_IO_FOREIGN_EXPORT_H

#include "core/output.h"
#include "io/bytes.h"
#include "io/foreign/checksum.h"
#include "io/record.h"

/* One field on its way out, in a shape and byte order that its format allows. */
typedef struct {
    const lq_header *header;
    const void *payload;
    lq_shape held, shape; /* in the payload and in the file; they differ only for links */
    lq_byte_order order;
    bool native; /* it came from this format, so its foreign.* keys are this format's */

    /* Of the file that it goes into. */
    bool first;
    bool tmlqcd; /* the file began with a spinor from tmLQCD */
} lq_export;

typedef lq_error lq_exporter(const lq_export *field, lq_output *output);

lq_exporter lq_export_nersc, lq_export_milc, lq_export_ildg, lq_export_scidac, lq_export_openqcd,
    lq_export_numpy;

/* Whether the header holds the format record of a tmLQCD spinor file. */
bool lq_is_from_tmlqcd(const lq_header *header);

/* Puts `count` sites at `result`, from place `first` on in the order of the file. */
typedef void lq_site_gatherer(const lq_export *field, size_t first, size_t count, uint8_t *result);

/* Writes the data in blocks of a multiple of `unit` sites, and fills in `sum` unless that is
 * NULL. Where a checksum comes before the data, a first pass with `output` NULL finds it. */
LQ_CHECKED lq_error lq_export_gathered(const lq_export *field, lq_site_gatherer *gather,
                                       size_t unit, lq_output *output, lq_checksum *sum);

/* The same, in the common site order. */
LQ_CHECKED lq_error lq_export_sites(const lq_export *field, lq_output *output, lq_checksum *sum);

/* A header's value on one line, or `otherwise` if it has none, for the caller to free. */
LQ_NEVER_NULL char *lq_export_label(const lq_export *field, const char *key, const char *otherwise);

#endif
