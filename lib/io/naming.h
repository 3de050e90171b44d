/* Names for the files and archive members that hold one record each. */
#ifndef LQ_IO_NAMING_H
#define LQ_IO_NAMING_H

#include "io/record.h"

/* Whether a name holds %d (the configuration number), %{record} (the record's place, from 1) or
 * %{chain}. Each takes a width, as in %04d. */
bool lq_is_name_pattern(const char *name);

/* The pattern filled in, for the caller to free. %% becomes %, and any other % stays. */
LQ_NEVER_NULL char *lq_fill_name(const char *pattern, const lq_header *header, uint64_t place);

/* CHAIN.CONFIG.ENDING, with the kind unless it is a gauge field, and with `copy` unless it is 1.
 * The configuration number is its last integer, so it is found again. */
LQ_NEVER_NULL char *lq_member_name(const lq_header *header, uint64_t copy, const char *ending);

#endif
