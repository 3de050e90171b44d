/* Private to lib/io/foreign: each format's way to be recognised by its first bytes, and read. */
#ifndef LQ_IO_FOREIGN_FORMATS_H
#define LQ_IO_FOREIGN_FORMATS_H

#include "io/foreign/export.h"
#include "io/foreign/import.h"

bool lq_is_nersc(const uint8_t *bytes, size_t size);
bool lq_is_milc(const uint8_t *bytes, size_t size);
bool lq_is_lime(const uint8_t *bytes, size_t size);
bool lq_is_openqcd(const uint8_t *bytes, size_t size);
bool lq_is_numpy(const uint8_t *bytes, size_t size);

lq_importer lq_import_nersc, lq_import_milc, lq_import_lime, lq_import_openqcd, lq_import_numpy;

#endif
