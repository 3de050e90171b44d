/* Private to lib/io/foreign: LIME, the container of ILDG, SciDAC and tmLQCD files. */
#ifndef LQ_IO_FOREIGN_LIME_H
#define LQ_IO_FOREIGN_LIME_H

#include "io/header.h"

#include <stdbool.h>

#define LQ_LIME_MAGIC "\x45\x67\x89\xab"
#define LQ_LIME_FILE "scidac-private-file-xml"
#define LQ_LIME_FILE_NOTE "scidac-file-xml"
#define LQ_LIME_RECORD "scidac-private-record-xml"
#define LQ_LIME_RECORD_NOTE "scidac-record-xml"
#define LQ_LIME_DATA "scidac-binary-data"
#define LQ_LIME_CHECKSUM "scidac-checksum"
#define LQ_ILDG_FORMAT "ildg-format"
#define LQ_ILDG_NAME "ildg-data-lfn"
#define LQ_ILDG_DATA "ildg-binary-data"
#define LQ_ETMC_PROPAGATOR "etmc-propagator-format"
#define LQ_ETMC_SOURCE "etmc-source-format"
#define LQ_LIME_OWN_KEYS "lq-keys"
#define LQ_LIME_LEFT_OUT "lq-left-out" /* stands for a record too large to keep */

/* The logical file names that lq makes start with this, and end in the configuration number. */
#define LQ_OWN_NAME "lfn://lq/"

enum { LQ_LIME_FLAGS_AT = 6, LQ_LIME_SIZE_AT = 8, LQ_LIME_TYPE_AT = 16, LQ_LIME_HEAD_SIZE = 144 };
enum { LQ_LIME_TYPE_SIZE = LQ_LIME_HEAD_SIZE - LQ_LIME_TYPE_AT };

/* A LIME record held in memory. One of binary data only marks its place, and is empty. */
typedef struct {
    char type[LQ_LIME_TYPE_SIZE + 1];
    char *bytes; /* followed by a NUL */
    size_t size;
    uint64_t start; /* in the file that it was read from */
} lq_note;

/* All zero is an empty list. */
typedef struct {
    lq_note *items;
    size_t count;
} lq_notes;

static inline size_t lq_lime_padding(uint64_t size)
{
    return -size % 8;
}

bool lq_note_is(const lq_note *note, const char *type);
bool lq_note_is_data(const lq_note *note);

/* Takes `bytes`. */
void lq_notes_insert(lq_notes *notes, size_t place, const char *type, char *bytes, size_t size);
void lq_notes_remove(lq_notes *notes, size_t from, size_t to);
void lq_notes_clear(lq_notes *notes);

/* The place of the first note of a type, or the count; and its text, or NULL. */
size_t lq_notes_find(const lq_notes *notes, const char *type);
const char *lq_notes_text(const lq_notes *notes, const char *type);

size_t lq_notes_data_place(const lq_notes *notes);
void lq_notes_drop(lq_notes *notes, const char *type);

/* Takes `text`, which replaces the note of its type or else goes to `place`. As QIO's, the records
 * of SciDAC end in a NUL. */
void lq_notes_put(lq_notes *notes, const char *type, size_t place, char *text);

/* The first `count` notes as the keys foreign.lime.1, foreign.lime.2, ..., and the way back. */
void lq_notes_to_header(const lq_notes *notes, size_t count, lq_header *header);
lq_notes lq_notes_from_header(const lq_header *header);

#endif
